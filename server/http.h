// HTTP over libmicrohttpd. A request is an Exchange that a route takes through steps. A step runs on one
// of a few event threads, so it never blocks: it replies, fails, sleeps, or hands slow work to a pool.
#pragma once

#include "server/service.h"

#include <microhttpd.h>

typedef struct Http Http;
typedef struct Exchange Exchange;
typedef void Step(Exchange *exchange);

#define REQUEST_ID_SIZE 65

struct Exchange {
    Service *service;
    struct MHD_Connection *connection;
    struct Link *link;
    const char *method;
    char *path;    // as sent, without the query
    json_t *query; // an object of strings
    char request_id[REQUEST_ID_SIZE];
    double began_ms;
    bool has_begun;

    // Set by the router.
    const char *route;  // its pattern
    char id[ID_SIZE];   // of the job or file that the request is about; empty if it is no valid id
    char name[32];      // what else the path names: a format, or a file of the playground
    const char *origin; // if it is allowed
    bool has_key;
    char owner[OWNER_SIZE];
    Grant token;

    // Set by the route.
    Step *step; // runs once the body is in, and again after each sleep or offloaded work
    bool (*consume)(Exchange *exchange, const char *bytes, size_t size); // NULL discards the body
    Step *work;
    Step *clean_up;
    void *state;
    double wait_until_ms;

    // The answer: a response, or else a problem.
    Problem problem;
    int status;
    struct MHD_Response *response;
    char allow[48];  // for a 405
    size_t reserved; // by exchange_reserve
    int64_t discarded;
    bool suspended, body_is_read;
};

typedef struct {
    int socket; // listening; the server takes it over
    int max_connections;
    size_t max_reserved; // for all large answers together
    Step *route;         // called with a request's headers, before its body
} HttpSetup;

Http *http_create(Service *service, const HttpSetup *setup);
bool http_start(Http *http);

// Ends every wait and stream, now and later, so that the requests in hand can finish.
void http_end_waits(Http *http);
// Drops whatever is left.
void http_stop(Http *http);
void http_destroy(Http *http);

typedef struct {
    int connections, requests, waiting;
} HttpCounts;

HttpCounts http_count(Http *http);

// Wakes the exchanges that watch `topic`: all if `is_final`, else those that follow every change.
void http_notify(Http *http, const char *topic, bool is_final);

const char *exchange_header(const Exchange *exchange, const char *name);  // or NULL
int64_t exchange_content_length(const Exchange *exchange);                // -1 if chunked
const char *exchange_argument(const Exchange *exchange, const char *key); // from the query, or NULL

// Sets aside memory for a large answer until the request ends, however slowly its client reads.
// If too much is set aside already it sets a 503 and returns false.
bool exchange_reserve(Exchange *exchange, size_t bytes);

typedef enum {
    WATCH_END,    // of a job, which the client can poll for instead
    WATCH_ALL,    // changes of a job, likewise
    WATCH_NEEDED, // an end without which there is no answer
} Watch;

// Call it before reading the state that may change, so that no change falls between that and the sleep.
// False if too many wait already.
bool exchange_watch(Exchange *exchange, const char *topic, Watch watch);

// Suspends until the topic is notified or `seconds` pass. If news has come already it returns false,
// unsuspended: a step is then simply run again.
bool exchange_sleep(Exchange *exchange, double seconds);

bool exchange_may_wait(const Exchange *exchange); // not once the server is ending its waits
bool exchange_is_abandoned(const Exchange *exchange);

// Runs `work` on the pool. It may answer, or leave that to the exchange's `step`.
void exchange_offload(Exchange *exchange, Pool *pool, Step *work);

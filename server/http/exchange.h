// One request and its answer. A route takes it through steps until it has an
// answer. A few event threads serve every connection, so a step that runs on them must never block. Steps
// that need the store run on a pool instead, while the connection is suspended.
#pragma once

#include "api/request/problem.h"
#include "server/http/access.h"
#include "server/http/connections.h"
#include "server/system/pool.h"

#include <microhttpd.h>

typedef struct Exchange Exchange;
typedef void Step(Exchange *exchange);

#define REQUEST_ID_SIZE 65

// The memory that all large answers share while they are on their way.
typedef struct {
    size_t limit;
    atomic_size_t reserved;
} AnswerRoom;

struct Exchange {
    Connections *connections; // all of the server's
    AnswerRoom *answer_room;
    struct MHD_Connection *handle;
    Connection *connection;
    const char *method;
    char *path;             // as sent, without the query
    json_t *query;          // an object of strings
    json_t *joined_headers; // holds the text that exchange_header_list returns
    char request_id[REQUEST_ID_SIZE];
    double began_ms;
    bool has_begun;

    // Set by the router.
    const char *route;  // its pattern
    const void *parts;  // of the service, that the route uses; each route knows their type
    char id[ID_SIZE];   // of the job or file that the request is about; empty if it is no valid id
    char name[64];      // what else the path names: a format, a tile, or a file of the playground
    const char *origin; // if it is allowed
    bool has_key;
    char owner[OWNER_SIZE];
    Grant token;

    // Set by the route.
    Step *step; // runs once the body is in, and again and again until there is an answer
    Pool *pool; // where `step` runs; NULL for an event thread
    bool (*consume)(Exchange *exchange, const char *bytes, size_t size); // NULL discards the body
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
    double sleep_seconds; // asked for by the step that is running; else negative
    bool body_is_read;
};

const char *exchange_header(const Exchange *exchange, const char *name);  // or NULL
int64_t exchange_content_length(const Exchange *exchange);                // -1 if chunked
const char *exchange_argument(const Exchange *exchange, const char *key); // from the query, or NULL

// For a header that is a list, and so may come as several lines: all of them, joined. NULL if there is none.
const char *exchange_header_list(Exchange *exchange, const char *name);

// Sets aside memory for a large answer until the request ends, however slowly its client reads.
// If too much is set aside already it sets a 503 and returns false.
bool exchange_reserve(Exchange *exchange, size_t bytes);

// Call it before reading the state that may change, so that no change falls between that and the sleep.
// False if too many wait already.
bool exchange_watch(Exchange *exchange, const char *topic, Watch watch);

// For a step on a pool: once it returns, the next one waits until the topic is notified or `seconds` pass.
void exchange_sleep(Exchange *exchange, double seconds);

bool exchange_may_wait(const Exchange *exchange); // not once the server is ending its waits
bool exchange_is_abandoned(const Exchange *exchange);

bool exchange_is_answered(const Exchange *exchange);

// Makes `step` the next step, to run on `pool`.
void exchange_continue(Exchange *exchange, Pool *pool, Step *step);

// On an event thread, suspends the connection and runs `step` on its pool. Returns false if the server is
// stopping. Of the routes, only the reader of a streamed response needs it; that then returns 0.
bool exchange_offload(Exchange *exchange);

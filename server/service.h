// A running server: its parts, how they are wired together, and the order in which they start and stop.
// docs/architecture.md has a map.
#pragma once

#include "server/http/http.h"
#include "server/routes/routes.h"
#include "server/work/chores.h"
#include "server/work/jobs/worker.h"
#include "server/work/webhooks.h"

// The threads on which steps of requests wait for the store. Each kind of waiting has its own, so that one
// cannot use up the threads of another.
typedef struct {
    Pool *readers;    // a few records: polls, waits and event streams
    Pool *listers;    // long queries
    Pool *monitors;   // /readyz and /metrics
    Pool *committers; // durable writes
    Pool *parsers;    // large bodies, which may wait for memory first
    Pool *verifiers;  // cached formats, which are read whole before they are sent
    Pool *fetchers;   // blobs
} RequestPools;

// The caller fills in the first five fields, and zeroes the rest.
typedef struct {
    const Settings *settings;
    Access *access;
    WebhookPolicy *webhook_policy;
    bool serves_api, runs_jobs; // by its role

    Hardware hardware; // the caller opens it before service_open
    Store store;
    Workshop workshop;
    Worker *worker;
    Writes *writes;
    Webhooks *webhooks;
    Chores *chores;
    ProgressBoard *board;
    RequestPools pools;
    char *types, *openapi;
    Router router;
    Http *http;
    atomic_bool is_draining;
} Service;

// Opens the store and makes every part, to answer on the listening `socket`. Logs the cause of a failure.
bool service_open(Service *service, int socket);
bool service_start(Service *service);

// Call it several times a second. It never blocks.
void service_tick(Service *service);

// Stops and frees whatever has been made, even after a failure.
void service_close(Service *service);

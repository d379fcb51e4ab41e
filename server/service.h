// The parts of a running server, and the few operations that involve several of them.
//
//   request -> http -> routes -> store (the queue) -> worker -> blobs -> writers -> cache -> response
//                        ^------------------- changes -------------'
#pragma once

#include "api/run.h"
#include "server/access.h"
#include "server/budget.h"
#include "server/changes.h"
#include "server/pool.h"
#include "server/storage.h"

#include <pthread.h>

#define PROGRESS_SLOTS 64

typedef struct Service {
    const Settings *settings;
    Hardware hardware;
    Access *access;
    Store *store;
    Blobs *blobs;
    Changes *changes;
    Cache *cache;
    Storage *storage;
    Budget *budget;
    struct Worker *worker;
    struct Writers *writers;
    struct Http *http;
    Pool *committers;      // for requests that wait on the disk
    Pool *parsers;         // for those that wait for memory too
    Pool *listers;         // few, so that long queries leave connections to the database for polls
    char *openapi, *types; // documents that never change

    bool serves_api, runs_jobs; // by its role
    bool is_in_cluster;
    double store_seen_at, store_up_since; // by clock_steady; only the chores touch them

    atomic_bool draining;
    atomic_bool device_lost;
    atomic_bool doing_chores;
    atomic_uint queue_moves; // counts the changes that can alter a job's place in the queue

    pthread_mutex_t progress_mutex;
    Change progress[PROGRESS_SLOTS]; // the latest of each running job; a ring
    int next_progress_slot;
} Service;

ChangeListener service_on_change; // `user` is the service

// False if `job` is not running, or has not reported yet.
bool service_progress(Service *service, const Job *job, Progress *progress);

// Logs, counts and announces a job whose end is in the store. `run` and `problem` may be NULL.
void service_job_ended(Service *service, const Job *job, const Run *run, double store_ms,
                       const Problem *problem);

// Removes expired jobs and files, and the blobs and cached formats that only they needed.
void service_clean(Service *service);

// Opens the inputs that a job holds.
typedef struct {
    InputSource base;
    Service *service;
    const char *job;
    bool unavailable; // a failure was the store's, and may pass
} HeldSource;

HeldSource held_source(Service *service, const char *job);

// A descriptor of the blob that `holder` holds as `name`; or -1 with a 404 or a 503.
int service_open_held(Service *service, const char *holder, const char *name, Problem *problem);
int service_open_blob(Service *service, const char *key, Problem *problem);

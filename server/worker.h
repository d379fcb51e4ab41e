// The one thread that owns the device. It claims jobs and computes them, while other threads load the
// next job's inputs and save the results of earlier ones.
#pragma once

#include "server/service.h"

typedef struct Worker Worker;

Worker *worker_create(Service *service);
bool worker_start(Worker *worker);
void worker_destroy(Worker *worker);

void worker_wake(Worker *worker);                  // there may be a new job
void worker_drop(Worker *worker, const char *job); // this one is no longer wanted

// Takes no more jobs; it is done once those that it has are saved.
void worker_drain(Worker *worker);
bool worker_is_done(Worker *worker);

// Stops whatever is still going on, and puts it back in the queue.
void worker_stop(Worker *worker);

// Takes jobs from the queue as the scheduler finds room for them, and sees each to its end on a thread of
// its own. In a cluster it also keeps their leases.
#pragma once

#include "server/work/workshop.h"

typedef struct Worker Worker;

// `lease` is in seconds.
Worker *worker_create(const Workshop *workshop, double lease, bool is_in_cluster);
void worker_start(Worker *worker);
void worker_destroy(Worker *worker);

// Tells it that a job has been queued, or that there may be room for one.
void worker_wake(Worker *worker);
// Stops working on a job, if it has it in hand.
void worker_drop(Worker *worker, const char *job);

// After a fatal CUDA error the worker drains, and the process must end. It notices one in a job by itself.
void worker_lose_device(Worker *worker);
bool worker_has_lost_device(const Worker *worker);

// Takes no more jobs. It is done once those in hand have ended.
void worker_drain(Worker *worker);
bool worker_is_done(const Worker *worker);
// Stops the jobs in hand, and puts them back in the queue.
void worker_stop(Worker *worker);

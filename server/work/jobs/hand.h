// The jobs that a worker has in hand: claimed, and not yet ended. Any thread may use it.
#pragma once

#include "server/work/jobs/task.h"

typedef struct {
    pthread_mutex_t mutex;
    TAILQ_HEAD(, Task) tasks;
    bool cancels_all;
} Hand;

void hand_open(Hand *hand);

void hand_add(Hand *hand, Task *task);
void hand_remove(Hand *hand, Task *task);

typedef struct {
    int count;
    bool has_job_that_runs_alone;
} HandState;

HandState hand_state(Hand *hand);

void hand_cancel(Hand *hand, const char *job);
// Also cancels every task that is added from now on.
void hand_cancel_all(Hand *hand);

// These two compare the hand with the jobs that the records show to be running on `worker`.

// Cancels the tasks that the records no longer show: the news of their cancel was lost, or their lease ran
// out and another worker has them.
void hand_drop_lost_jobs(Hand *hand, Records *records, const char *worker);

// Lists the jobs that the records show but that are not in hand. No claim may be under way.
StoreStatus hand_find_strays(Hand *hand, Records *records, const char *worker, NameBatch *strays);

// One attempt at a job, from its claim to its end. A runner thread takes it through task_compute and then
// task_save.
#pragma once

#include "api/request/run.h"
#include "server/work/workshop.h"

typedef struct Task {
    TAILQ_ENTRY(Task) link; // this and the next belong to the worker's Hand
    bool is_unconfirmed;
    struct Worker *worker;
    const Workshop *workshop;
    Work work;

    Job job;
    Request request;
    Demand demand; // by the estimate, whereas the work's own may have turned long since
    Reservation memory;
    Problem problem; // why it failed

    pthread_mutex_t mutex; // keeps a cancel from crossing the opening or closing of `run`
    pthread_cond_t canceled;
    Context waiting; // canceled with the task; for the waits outside `run`
    Run run;
    bool has_run;

    Progress progress;
    double announced_ms;
} Task;

Task *task_create(const Workshop *workshop);
void task_free(Task *task);

void task_cancel(Task *task); // from any thread

// Opens the inputs, reserves memory, loads and computes. The task's work must be in a slot.
void task_compute(Task *task);

Status task_status(const Task *task);

// Stores the result or the failure, and ends the job. If the store is failing it tries again: for
// --job-timeout to store the result, and to record the end for as long as it takes. A cancel stops both.
// Returns whether the end has been recorded.
bool task_save(Task *task);

// Pauses between two tries at the store, longer each time.
typedef struct {
    double seconds;
    double give_up_at; // by clock_steady
} Backoff;

Backoff backoff_start(double seconds_in_all);

// Returns false if the time is up or the task has been canceled.
bool task_back_off(Task *task, Backoff *backoff);

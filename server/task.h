// One attempt at a job, in the three steps that different threads take: load, compute, save.
#pragma once

#include "server/service.h"

typedef struct {
    Service *service;
    Job job;
    Request request;
    size_t reserved; // of the memory budget
    Problem problem; // why it failed

    pthread_mutex_t mutex; // keeps a cancel from crossing the opening of `run`
    Context waiting;       // canceled with the task; for the waits outside `run`
    Run run;
    bool has_run;

    Progress progress;
    double announced_ms;
} Task;

Task *task_create(Service *service, Job *job); // takes over `job`
void task_free(Task *task);                    // takes NULL

void task_cancel(Task *task); // from any thread

typedef enum {
    MEMORY_IF_FREE,  // the estimate, or give up
    MEMORY_ESTIMATE, // wait for it
    MEMORY_ALL,      // wait for the whole budget: the estimate has proved too low
} MemoryPolicy;

// Opens the inputs, reserves memory and decodes. Undoes any earlier try.
bool task_load(Task *task, MemoryPolicy policy);
bool task_compute(Task *task);

Status task_status(const Task *task);

// Stores the result or the failure and ends the job. While the store is out it keeps trying, until
// `give_up` is set.
void task_save(Task *task, const atomic_bool *give_up);

// What is recorded and told when a job ends, however it ends.
#pragma once

#include "api/request/run.h"
#include "server/store/changes.h"
#include "server/store/records/records.h"

// NAN if the job has not started.
double job_queue_ms(const Job *job);

// The outcome of a job that has produced nothing, so far or for good. `progress` and `problem` may be NULL.
// The caller frees it.
char *job_plain_outcome(const Job *job, const Progress *progress, const Problem *problem);

// Logs, counts and announces a job whose end has been recorded. `run` and `problem` may be NULL.
void job_report_end(Changes *changes, const Job *job, const Run *run, double store_ms,
                    const Problem *problem);

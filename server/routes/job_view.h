// Finding a job for its caller, waiting for it, and answering with it. All the routes about jobs use these,
// from a step on a pool.
#pragma once

#include "server/http/reply.h"
#include "server/work/jobs/progress_board.h"

typedef struct {
    const Access *access;
    Records *records;
    ProgressBoard *board;
    Pool *readers; // for steps that only read a few records
} JobViewer;

// Reads the job that the path names. A job that the caller may not use as `needed` is not found.
bool job_find(const JobViewer *viewer, Exchange *exchange, Grant needed, Job *job);

// Sets aside the memory that answering with the job takes, as job_find does.
bool job_reserve_answer(Exchange *exchange, const Job *job);

// Reads ?wait= or Prefer: wait= into `wait_until_ms`. It may run on an event thread.
bool job_read_wait(Exchange *exchange);

// Finds the job like job_find. But if it has not ended and the caller would wait, sleeps and returns false.
bool job_await(const JobViewer *viewer, Exchange *exchange, Job *job);

// Writes the job's document, with the links that the holder of `grant` may have.
void job_write(const JobViewer *viewer, Sink *sink, const Job *job, Grant grant);
Grant job_grant(const Exchange *exchange, const Job *job);

void job_reply(const JobViewer *viewer, Exchange *exchange, int status, const Job *job);
void job_add_location(const JobViewer *viewer, Exchange *exchange, const Job *job);

// The routes. The table is in routes.c.
#pragma once

#include "server/reply.h"

// Checks a request's origin and credentials, and sets its route going.
Step route_request;

// route_submit.c, route_files.c: these two see the headers, and choose the steps that follow.
Step submit_begin, upload_begin;
Step file_get, file_get_content, file_delete;

Step job_get, job_list, job_cancel, job_delete;                            // route_jobs.c
Step job_events;                                                           // route_events.c
Step job_result;                                                           // route_results.c
Step serve_types, serve_openapi, serve_health, serve_ready, serve_metrics; // route_about.c
Step serve_page, serve_client, serve_page_file;                            // route_playground.c

// What the routes about one job share, in route_jobs.c.

// Reads the job that the path names. One that the caller may not use as `needed` is not found.
bool job_find(Exchange *exchange, Grant needed, Job *job);

// Sets aside the memory that answering with the job takes, as job_find does.
bool job_reserve_answer(Exchange *exchange, const Job *job);

// Reads ?wait= or Prefer: wait= into `wait_until_ms`.
bool job_read_wait(Exchange *exchange);

// Finds the job like job_find. But if it has not ended and the caller would wait, sleeps and returns false.
bool job_await(Exchange *exchange, Job *job);

void job_write(Exchange *exchange, Sink *sink, const Job *job);
void job_reply(Exchange *exchange, int status, const Job *job);
void job_add_location(Exchange *exchange, const Job *job);

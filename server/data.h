// Where a server keeps things: its own folder, or a cluster's database and blobs.
#pragma once

#include "server/service.h"

// Checks --role, --database and --blobs against each other. Says what is wrong on standard error.
bool data_check_settings(const Settings *settings);

// Opens the service's store, changes, blobs, cache and storage. Logs the cause of a failure.
bool data_open(Service *service);

// Puts back in the queue the jobs whose lease ends before `time`. If their workers `crashed`, that is
// counted against each job, and one that reaches MAX_CRASHES fails.
bool data_recover_jobs(Service *service, int64_t time, bool crashed);

// In a cluster, takes back the jobs of workers that have gone silent. Call it every second or so.
void data_watch_leases(Service *service);

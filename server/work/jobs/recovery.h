// Takes back the jobs of servers that have stopped or gone silent.
#pragma once

#include "server/store/store.h"

// Puts back in the queue the jobs whose lease ends before `time`. If their workers `crashed`, that is
// counted against each job, and one that reaches MAX_CRASHES fails.
bool recover_jobs(Store *store, int64_t time, bool crashed);

// Starts zeroed. The times are by clock_steady.
typedef struct {
    double database_seen_at, database_up_since;
} LeaseWatch;

// In a cluster, recovers the jobs whose leases have run out. Call it every second or so.
void lease_watch_check(LeaseWatch *watch, Store *store, double lease_seconds);

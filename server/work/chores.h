// What a server does once a second: expire jobs and files, watch leases, and probe a failing blob store.
// Each chore runs on a thread of its own, so one that waits for a store holds up neither the others nor the
// main thread.
#pragma once

#include "server/store/store.h"

typedef struct Chores Chores;

typedef struct {
    Store *store;
    bool cleans;  // only servers of the API do, since there may be very many workers
    double lease; // in seconds; 0 outside a cluster
} ChoresSetup;

Chores *chores_create(const ChoresSetup *setup);
void chores_destroy(Chores *chores); // waits for those under way; takes NULL

// Starts the chores that are due. It never blocks.
void chores_tick(Chores *chores);

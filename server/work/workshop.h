// What jobs and writes both work with.
#pragma once

#include "api/request/request.h"
#include "server/store/store.h"
#include "server/work/budget.h"
#include "server/work/gpu_worker.h"
#include "server/work/scheduler.h"

typedef struct {
    Store *store;
    Scheduler *scheduler;
    Budget *budget;
    const Hardware *hardware;
    GpuWorker *gpu_worker; // NULL without a GPU
    double timeout;        // seconds that a job or a write may take
    // Called on any thread when a write has met a fatal CUDA error. It must not block.
    void (*on_device_lost)(void *user);
    void *user;
} Workshop;

// Waits for memory as reservation_take does. The work, which is in a slot, is stalled meanwhile.
bool workshop_await_memory(const Workshop *workshop, Work *work, Reservation *memory, size_t bytes,
                           Context *waiting);

// Work calls this at each report of progress, to let short work go first on its back end. The time that this
// takes does not count towards the context's deadline.
void workshop_make_way(const Workshop *workshop, Work *work, Context *context);

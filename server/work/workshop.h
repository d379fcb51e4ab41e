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

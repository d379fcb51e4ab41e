// The one thread that owns the GPU. Other threads hand it calls, and it runs them in order.
//
// A long call does not keep the rest waiting. Each time it reports progress, the thread runs waiting short
// calls to their end, inside that report: the long call is their host, and they are its guests. Guests get
// half of the time at most, so the host still ends.
#pragma once

#include <stdbool.h>

typedef struct GpuWorker GpuWorker;

typedef struct {
    void (*run)(void *user);
    void *user;
    bool is_long;
    double ms; // the estimated time
} GpuCall;

GpuWorker *gpu_worker_start(void); // NULL if the thread cannot start
// Takes NULL. No call may be in progress.
void gpu_worker_stop(GpuWorker *worker);

// Blocks until the call has run.
void gpu_worker_run(GpuWorker *worker, const GpuCall *call);
// The same, unless the call would probably have to wait for longer than this: then it returns false at once.
// A long call's wait behind another counts as endless.
bool gpu_worker_run_within(GpuWorker *worker, const GpuCall *call, double most_wait_ms);

// A running call calls this between two steps, to let guests in. Returns the milliseconds that they took.
double gpu_worker_make_way(GpuWorker *worker);

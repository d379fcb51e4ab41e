// One execution of a request: load, compute, and what came of it. The server, `sprawl run`, the tests
// and the benchmarks all take this path.
#pragma once

#include "api/request/request.h"

typedef struct {
    const Request *request;
    // After run_open, the caller may set the deadlines and listeners of these two.
    Context loading, computing;
    Warnings warnings; // of both
    const void *loaded;
    Result result;
    ResultLabel label; // its digest is set by run_digest
    double load_ms, compute_ms;
} Run;

// `memory` is the host memory that the run may take, or 0 for any amount.
void run_open(Run *run, const Request *request, const Backend *backend, int threads, size_t memory);
bool run_load(Run *run);
// This leaves nothing on the device, so the steps after it may be taken on another thread.
bool run_compute(Run *run);
void run_digest(Run *run);
bool run_all(Run *run); // loads, computes and digests

void run_cancel(Run *run); // from any thread
// Returns the context whose status says why the run failed, or NULL if it has not failed.
const Context *run_failure(const Run *run);
void run_close(Run *run);

typedef struct {
    double fraction;
    const char *stage;         // or NULL
    const char *device;        // or NULL
    double queue_ms, store_ms; // NAN where there was no such step
    const Run *run;            // or NULL
    const Problem *problem;    // or NULL
} Outcome;

// Returns the text of a JSON object with the members of a job's document from "progress" to "error". The
// caller frees it.
char *outcome_text(const Outcome *outcome);

static inline const char *backend_device_name(const Backend *backend) {
    return device_names[backend->is_gpu ? DEVICE_GPU : DEVICE_CPU];
}

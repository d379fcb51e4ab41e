// A request for a job, checked against its type's table, with its inputs open and its defaults settled.
#pragma once

#include "api/request/input.h"
#include "api/request/problem.h"
#include "api/types/job_type.h"

#define REQUEST_MAX_LABEL 1000 // characters

typedef enum {
    DEVICE_AUTO,
    DEVICE_GPU,
    DEVICE_CPU,
} Device;

extern const char *const device_names[]; // ends with NULL

Device device_named(const char *name); // DEVICE_AUTO for any other name

// What a process has to run jobs on.
typedef struct {
    const Backend *gpu; // NULL if there is none
    const char *why_no_gpu;
    bool always_gpu; // `auto` means the GPU whatever the size
    int threads;
    size_t memory; // bytes that a job may take at most; 0 for no limit
} Hardware;

typedef struct {
    const JobType *type;
    void *params; // the type's own struct
    Device device;
    char *label;            // or NULL
    InputBacking *backings; // one for each parameter
} Request;

// Reads {"type", "params", "device", "label"}. A refusal is a 422 with every fault.
// Call request_free either way.
bool request_read(Request *request, const json_t *body, InputSource *source, Problem *problem);

// Reads back a type and params that were accepted earlier. With no `source`, references stay unopened.
bool request_restore(Request *request, const char *type, const char *params, InputSource *source,
                     Problem *problem);

void request_free(Request *request);

// Replaces data: URLs and bulky inline input by references. Only request_params may follow.
bool request_keep_inputs(Request *request, InputKeeper *keep, void *keeper);

json_t *request_params(const Request *request);

size_t request_input_bytes(const Request *request);

// Where a request is to run, and the host memory to reserve for it.
typedef struct {
    const Backend *backend;
    size_t memory;
    Estimate estimate;
} Placement;

// Refuses a request that could never run on `hardware`.
bool request_place(const Request *request, const Hardware *hardware, Placement *placement, Problem *problem);

// For a job that has run out of memory on the GPU: moves its placement to the CPU. Returns false, and
// changes nothing, unless the job left the choice of device to us and the host has room for it.
bool request_fall_back(const Request *request, const Hardware *hardware, Placement *placement);

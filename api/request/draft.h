// One view of one result, on its way to becoming a file. It takes three steps in one context, and only the
// middle one may use a GPU. Each records a failure on the context, and does nothing after one.
#pragma once

#include "api/request/view.h"

typedef struct {
    WriteCall call;
    const ResultLabel *label;
    uint64_t mark; // of the arena, after the first step
    // Once one of these is made, it is in host memory.
    Picture picture;
    Scene scene;
} Draft;

// The context is on the CPU. `params` are the job's. Decodes the job's inputs if the format needs them.
Draft draft_open(Context *context, const View *view, const Result *result, const ResultLabel *label,
                 const void *params);

// The same with the atlas of an earlier write. If that is NULL, a format that needs one makes its own.
Draft draft_open_with_atlas(Context *context, const View *view, const Result *result,
                            const ResultLabel *label, const void *params, const void *atlas);

// Roughly the time that draft_make takes on one core, or 0 if it has nothing for a GPU to do.
double draft_cpu_ms(const Draft *draft);

// Makes the format's picture or scene, if it has one. This leaves nothing on the device, so the next step may
// be taken on another thread.
void draft_make(Draft *draft, const Backend *backend);

// If draft_make has failed because the GPU was full or broken, undoes it and returns true. The CPU may then
// try.
bool draft_forgive_gpu(Draft *draft);

// Writes and flushes. The sink has the draft's context. Returns whether all went well.
bool draft_write(Draft *draft, Sink *sink);

// Takes all three steps in the sink's context, on `gpu` if that is not NULL and has something to do.
bool view_write(const View *view, const Result *result, const ResultLabel *label, const void *params,
                const Backend *gpu, Sink *sink);

// The small jobs that `sprawl check` runs on the GPU and on the CPU. Between them, the types' trials launch
// every kernel, which tests/unit/types/test_trials.c demands. Unlike examples, they are shown to no user.
//
// Keep them small: they are also run under compute-sanitizer, which slows a kernel up to a hundred times.
#pragma once

#define TRIAL_MAX_VIEWS 16

// Makes text of JSON, so that its quotes need no backslashes.
#define TRIAL_JSON(...) #__VA_ARGS__

typedef struct {
    const char *title; // NULL ends a table
    // JSON text that needs no upload and no GDAL. {"job": "previous"} is the result of the trial before.
    const char *params;
    // What to write of the result, as in a URL: "png?width=64" or "tiles/3d/0/0/0.glb".
    const char *views[TRIAL_MAX_VIEWS];
} Trial;

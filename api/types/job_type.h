// A job type: the one table that tells the service how to check, run and write a kind of job.
//
// A request travels settle -> estimate -> load -> run -> summary, and later through a format's
// `write`. Only `run` is on the worker thread and may be on a GPU. Hooks that take a context report
// failure on it.
#pragma once

#include "api/types/tiles.h"
#include "api/types/trial.h"

// A stored array that clients may rely on.
typedef struct {
    const char *name; // NULL ends a table
    ArrayType type;
    const char *shape; // such as "[nodes, 2]"
    const char *description;
} PublicArray;

typedef struct {
    const char *title;  // NULL ends a table
    const char *params; // JSON text that needs no upload
} Example;

// What a job will need, judged from its parameters and the headers of its input files. The memory is seldom
// too low, and a job that needs more asks for it. The times are rough, and only tell short work from long.
typedef struct {
    size_t host_bytes;   // what `load` takes
    size_t work_bytes;   // the most that `run` holds of the back end's memory, which on the CPU is the host's
    bool prefers_gpu;    // whether a GPU is faster at this size
    double cpu_ms;       // the time that `run` takes on one core
    double gpu_ms;       // and on a card like the H100
    size_t result_bytes; // what the host holds beside a GPU, which is mostly the result
} Estimate;

typedef struct {
    const char *name;
    const char *description;
    const Param *params;
    size_t params_size;    // of the struct that the parameters fill
    const Format *formats; // all but safetensors, which every type has
    const PublicArray *arrays;
    const Example *examples;
    const Trial *trials;
    const TileFile *tiles; // NULL if it has none
    bool writers_read_inputs;

    // Checks what the table cannot (parameters against each other, inline data, file headers) and
    // fills in the defaults that depend on others. Quick, and harmless to repeat on its own output.
    // A parameter that the table refused has its default here.
    void (*settle)(void *params, Faults *faults);
    Estimate (*estimate)(const void *params);

    // Decodes the inputs on the CPU, into the arena of a context that stays open until `run` ends.
    // The warnings of both contexts reach the job. NULL for a type with nothing to decode.
    const void *(*load)(Context *context, const void *params);
    void (*run)(Context *context, const void *params, const void *loaded, Result *result);
    json_t *(*summary)(const Result *result);
} JobType;

// Ends with NULL.
extern const JobType *const job_types[];

const JobType *job_type_find(const char *name); // NULL if there is none

// A job type: the one table that tells the service how to check, run and write a kind of job.
//
// A request travels settle -> estimate -> load -> run -> summary, and later through a format's
// `write`. Only `run` is on the worker thread and may be on a GPU. Hooks that take a context report
// failure on it.
#pragma once

#include "api/params.h"
#include "api/sink.h"

typedef struct {
    Context *context; // on the CPU
    const Result *result;
    const void *params;  // settled; inputs are there only if the type `writers_read_inputs`
    const void *options; // the format's own struct
    Sink *sink;
} WriteCall;

typedef struct {
    const char *name; // the file extension; NULL ends a table
    const char *media_type;
    const char *description;
    bool is_text; // worth compressing
    const Param *options;
    size_t options_size;
    void (*write)(const WriteCall *call);
    // Bytes of memory that `write` takes from its context at most. NULL for 32 MiB.
    size_t (*memory)(const Result *result, const void *options);
} Format;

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

// Upper estimates, from the parameters and the headers of the input files.
typedef struct {
    size_t host_bytes; // loaded inputs and the result
    size_t work_bytes; // what `run` takes from the back end, which on the CPU is host memory too
    bool prefers_gpu;  // whether a GPU is faster at this size
} Estimate;

typedef struct {
    const char *name;
    const char *description;
    const Param *params;
    size_t params_size;    // of the struct that the parameters fill
    const Format *formats; // all but safetensors, which every type has
    const PublicArray *arrays;
    const Example *examples;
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

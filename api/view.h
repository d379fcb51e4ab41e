// A view of a result: one of its type's formats, with options.
#pragma once

#include "api/formats/safetensors.h"
#include "api/job_type.h"
#include "api/problem.h"

typedef struct {
    const Format *format;
    void *options;
} View;

// Every type's last format: the result as it is stored.
extern const Format stored_format;

// A type's formats in order, then NULL.
const Format *type_format(const JobType *type, size_t index);

// NULL comes with a 404 that lists the type's formats.
const Format *type_find_format(const JobType *type, const char *name, Problem *problem);

// Adds the pairs of "a=1&b=2" to an object of strings.
void query_parse(json_t *query, const char *text);

// Reads the options in `query`, which may be NULL. Call view_free either way.
bool view_read(View *view, const Format *format, const json_t *query, Problem *problem);
void view_free(View *view);

// The same for views that give the same bytes. The caller frees it.
char *view_name(const View *view);

size_t view_memory(const View *view, const Result *result);

// Writes and flushes. A failure is on the sink's context.
bool view_write(const View *view, const Result *result, const ResultLabel *label, const void *params,
                Sink *sink);

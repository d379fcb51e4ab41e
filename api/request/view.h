// A view of a result: one of its type's formats, with options.
#pragma once

#include "api/formats/arrays/safetensors.h"
#include "api/request/problem.h"
#include "api/types/job_type.h"

typedef struct {
    const Format *format;
    void *options;
    const TileFile *tile; // the row that the format is from, if it is one of the type's tiles
    TileLinks links;      // for a tile's document; the caller sets them, and view_free frees both texts
} View;

// The result as it is stored. This is the last format of every type that has no row of that name.
extern const Format stored_format;

// Whether a format with these options is the result as it is stored.
static inline bool format_is_as_stored(const Format *format, const void *options) {
    return format == &stored_format || (format->is_as_stored && format->is_as_stored(options));
}

// Returns the format at `index` among those that a type offers, or NULL if it has no more.
const Format *type_format(const JobType *type, size_t index);

// Returns NULL if there is no such format, and sets a 404 problem that lists those there are.
const Format *type_find_format(const JobType *type, const char *name, Problem *problem);

// Reads the options in `query`, which may be NULL. Call view_free even if this fails.
bool view_read(View *view, const Format *format, const json_t *query, Problem *problem);

// The same for the file at `path` under a job's tiles/. If there is none, the problem is a 404.
bool view_read_tile(View *view, const JobType *type, const char *path, const json_t *query, Problem *problem);
void view_free(View *view);

// A name for the cache: two views have the same one if their formats, options and links are equal. The caller
// frees it.
char *view_name(const View *view);

size_t view_memory(const View *view, const Result *result);

// The files under /v1/jobs/{id}/tiles/, by which a viewer fetches a large result piece by piece.
//
// Each is a format like any other, but a client asks for many in a row. So the server keeps the result open
// between them, with the atlas that the format's `make_atlas` makes.
#pragma once

#include "api/types/format.h"

typedef struct {
    // Such as "{z}/{x}/{y}.png", where the braces name whole-number options of the format. NULL ends a table.
    const char *pattern;
    const char *link; // its name among the job's links, or NULL
    Format format;    // a `write` that writes nothing is answered with 204
    bool names_urls;  // as one with a link may anyway
} TileFile;

static inline bool tile_file_names_urls(const TileFile *file) {
    return file->link || file->names_urls;
}

// The absolute URL of a path under the job's tiles/, with the job's token.
json_t *tile_url(const WriteCall *call, const char *path);

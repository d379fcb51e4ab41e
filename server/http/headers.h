// Parsers of the request headers that have a grammar. Each takes NULL for a header that is absent.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    enum {
        RANGE_WHOLE, // none was asked for, or in a form that may be ignored
        RANGE_PART,
        RANGE_OUTSIDE,
    } kind;
    int64_t first, length;
} Range;

Range header_range(const char *header, int64_t size);

// If-None-Match. Weak tags match too, because a proxy that compresses weakens them.
bool header_matches_tag(const char *header, const char *tag);

bool header_accepts_gzip(const char *header);

// Copies the value of `name` from such as `form-data; name="map"` or `respond-async, wait=5`.
// False if it is absent or does not fit.
bool header_parameter(const char *header, const char *name, char *value, size_t size);

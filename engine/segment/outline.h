// The regions as polygons with holes, along the sides of their pixels or simplified.
#pragma once

#include "engine/segment/regions.h"

#define LEAST_RING_SIDES 4 // of pixels

// The first ring is the outer one, and has a positive area in pixel coordinates; holes have a negative one.
// No ring touches itself, and neighbours have the same vertices along the border that they share.
typedef struct {
    size_t region;
    double *points; // x and y; the caller may change them
    size_t count;
    uint32_t *ring_sizes;
    size_t ring_count;
} Outline;

typedef struct OutlineTracer OutlineTracer;

// Finds the rings, in the arena of a context on the CPU. Returns NULL if that fails. A straight side also has
// a vertex at each multiple of `spacing`, a power of two, unless that is 0. With a `tolerance` above 0 the
// borders are simplified as corners.h says.
OutlineTracer *outlines_open(Context *context, const Regions *regions, uint32_t spacing, double tolerance);

// It lasts until the next is asked for.
Outline outlines_get(OutlineTracer *tracer, size_t region);

// Turns all the rings round if the outer one's area is negative, as it may be once the points have been
// moved.
void outline_orient(const Outline *outline);

size_t outlines_memory(const Regions *regions, double tolerance);

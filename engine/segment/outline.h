// The regions as polygons with holes, along the sides of their pixels.
#pragma once

#include "engine/segment/regions.h"

// The first ring is the outer one, and has a positive area in pixel coordinates; holes have a negative one.
// No ring touches itself, and neighbours have the same vertices along the border that they share.
typedef struct {
    size_t region;
    double *points; // x and y; the visitor may change them
    size_t count;
    uint32_t *ring_sizes;
    size_t ring_count;
} Outline;

// Hands over each region in order, until the context fails. The context is on the CPU. A straight side
// also has a vertex at each multiple of `spacing`, a power of two, unless that is 0.
void outlines_trace(Context *context, const Regions *regions, uint32_t spacing,
                    void (*visit)(void *state, const Outline *outline), void *state);

size_t outlines_memory(const Regions *regions);

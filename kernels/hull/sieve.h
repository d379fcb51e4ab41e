// Discards most of the points that cannot be on the hull, by comparisons alone: see engine/hull/sieve.c.
#pragma once

#include "kernels/points/points.h"

enum {
    SIEVE_TWIN_SLOTS = 1 << 16,
};

typedef struct {
    double low, high;
} Span;

// A point's height is its last coordinate, and its cell comes from the others.
typedef struct {
    Points points;
    uint32_t stride;        // of the sample
    uint32_t columns, rows; // one row in the plane
    Point2 origin, density; // of the cells
    // For each cell, the lowest and the highest height in the sample, as the ordered keys of -height and
    // height.
    uint64_t *extremes;
    const Span *inside;  // for each cell, heights that are surely within the hull
    uint32_t *twins;     // a hash table of the sampled points by place, which keeps the lowest index
    uint32_t *has_twins; // whether the sample has any point twice; if not, looking for them is not worth it
    uint8_t *keep;
} SieveArgs;

KERNEL_DECLARE(sieve_sample, SieveArgs);
KERNEL_DECLARE(sieve_test, SieveArgs);

// A hull's measures: a term for each edge or triangle, summed in a fixed order.
#pragma once

#include "kernels/points/points.h"

enum {
    MEASURE_GROUP = 32, // terms that one thread sums
};

// Of a polygon, `extent` is the perimeter; of a solid, three quarters of the volume.
typedef struct {
    double area, extent;
} Measures;

typedef struct {
    Points vertices;
    const uint32_t *order; // a solid's triangles, or a polygon's ring; NULL if the vertices are in order
    bool is_solid;
    const Measures *terms; // the sums of the last pass; NULL in the first
    uint32_t term_count;
    Measures *out;
} MeasureArgs;

KERNEL_DECLARE(measure_sum, MeasureArgs); // over groups

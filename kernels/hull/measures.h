// A hull's measures: a term for each edge or triangle, summed in a fixed order.
#pragma once

#include "kernels/points/points.h"

enum {
    MEASURE_GROUP = 32, // terms that one thread sums
};

typedef struct {
    double area;
    double perimeter;    // of a polygon
    double volume_share; // of a solid: three quarters of its volume, as in tetrahedron_share
} MeasureSums;

typedef struct {
    Points vertices;
    const uint32_t *order; // a solid's triangles, or a polygon's ring; NULL if the vertices are in order
    bool is_solid;
    const MeasureSums *terms; // the sums of the last pass; NULL in the first
    uint32_t term_count;
    MeasureSums *out;
} MeasureArgs;

KERNEL_DECLARE(measure_sum, MeasureArgs); // over groups

// A hull's measures: a term for each edge or triangle, summed in a fixed order.
#pragma once

#include "kernels/hull/group_hulls.h"

enum {
    MEASURE_GROUP = 32, // terms that one thread sums
};

typedef struct {
    double area;
    double perimeter;    // of a polygon
    double volume_share; // of a solid: three quarters of its volume, as in tetrahedron_share
} MeasureSums;

// NaN where one does not apply, and infinite where it is too large.
typedef enum {
    HULL_AREA,
    HULL_PERIMETER,
    HULL_VOLUME,
    HULL_MEASURES,
} HullMeasure;

KERNEL_FN void measures_of_sums(MeasureSums sum, int dimensions, int affine_dimension, double *measures) {
    const double none = math_from_bits(0x7ff8000000000000ULL); // a GPU's own NaN has other bits
    measures[HULL_AREA] = sum.area;
    measures[HULL_PERIMETER] = affine_dimension == 3 ? none : sum.perimeter;
    measures[HULL_VOLUME] = dimensions == 2 ? none : sum.volume_share / 0.75;
}

typedef struct {
    Points vertices;
    const uint32_t *order; // a solid's triangles, or a polygon's ring; NULL if the vertices are in order
    bool is_solid;
    const MeasureSums *terms; // the sums of the last pass; NULL in the first
    uint32_t term_count;
    MeasureSums *out;
} HullMeasureArgs;

typedef struct {
    GroupHulls hulls;
    Points vertices;
    bool is_geodesic;
    MeasureSums *terms; // two for each vertex, which are summed in place
    uint32_t stride;    // between the sums of the last pass
    double *measures;
    int32_t *affine_dimensions;
} GroupMeasureArgs;

KERNEL_DECLARE(measure_sum, HullMeasureArgs); // over each MEASURE_GROUP terms

KERNEL_DECLARE(group_measure_terms, GroupMeasureArgs); // these two over `terms`
KERNEL_DECLARE(group_measure_sum, GroupMeasureArgs);
KERNEL_DECLARE(group_measure_finish, GroupMeasureArgs); // over hulls

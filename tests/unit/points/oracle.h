// Hulls and closest pairs by brute force in GMP's rationals, and the awkward point sets to try them on.
#pragma once

#include "engine/hull/hull.h"

enum {
    ORACLE_MAX_POINTS = 400,
};

typedef struct {
    int affine_dimension;
    int32_t indices[ORACLE_MAX_POINTS], faces[6 * ORACLE_MAX_POINTS];
    size_t vertex_count, face_count; // faces only of a solid
    double area, volume;             // of a polygon in the plane, and of a solid
} OracleHull;

// In space it takes time as the fourth power of the count.
void oracle_hull(const Points *points, OracleHull *hull);
void oracle_pair(const Points *points, int32_t pair[2]);

// The seed picks the kind of set as well as its points.
Points awkward_points(uint64_t seed, uint32_t count, int dimensions, double *coordinates);

// The exact convex hull of points in the plane or in space.
//
// The result has "indices" I32 [vertices], "vertices" F64 [vertices, dimensions], "faces" I32 [triangles, 3],
// "measures" F64 by HullMeasure, and "counts" I64 by HullCount.
#pragma once

#include "engine/hull/method.h"
#include "engine/points/points.h"
#include "engine/result.h"
#include "kernels/hull/measures.h"

typedef enum {
    HULL_POINTS,
    HULL_AFFINE_DIMENSION,
    HULL_COUNTS,
} HullCount;

// There is at least one point.
void hull_find(Context *context, const PointSource *source, HullMethod method, Result *result);

// A guess at the size of a hull that is yet to be found.
typedef struct {
    size_t points;
    int dimensions;
    bool is_solid;
    size_t candidates; // the points that the sieve keeps
    size_t vertices;
} HullSize;

// What hull_find takes from the back end, and the size of its result.
size_t hull_work_memory(const HullSize *size);
size_t hull_result_memory(const HullSize *size);

// A result's vertices, of all its groups.
Points hull_vertices(const Result *result);

// One of a result's hulls, in its arrays.
typedef struct {
    Points vertices;
    const uint32_t *indices, *faces;
    uint32_t face_count;
    int affine_dimension;
    const double *measures;
} Hull;

size_t hull_count(const Result *result);
Hull hull_of_group(const Result *result, size_t group);

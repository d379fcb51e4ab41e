// The exact convex hull of points in the plane or in space.
//
// The result has "indices" I32 [vertices], "vertices" F64 [vertices, dimensions], "faces" I32 [triangles, 3],
// "measures" F64 by HullMeasure, and "counts" I64 by HullCount.
#pragma once

#include "engine/hull/method.h"
#include "engine/points/points.h"
#include "engine/result.h"

// NaN where one does not apply, and infinite where it is too large.
typedef enum {
    HULL_AREA,
    HULL_PERIMETER,
    HULL_VOLUME,
    HULL_MEASURES,
} HullMeasure;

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

// A result's vertices.
Points hull_vertices(const Result *result);

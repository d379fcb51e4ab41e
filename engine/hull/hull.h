// The exact convex hull of points in the plane or in space.
//
// The result has "indices" I32 [vertices], "vertices" F64 [vertices, dimensions], "faces" I32 [triangles, 3],
// "measures" F64 by HullMeasure, and "counts" I64 by HullCount.
#pragma once

#include "engine/points/points.h"
#include "engine/result.h"

// Both give the same result.
typedef enum {
    HULL_WIDE,   // for very many threads; on either back end
    HULL_NARROW, // for a few; only on the CPU
} HullMethod;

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

// What hull_find takes from the back end and for its result, if no more than `vertices` are on the hull.
size_t hull_work_memory(size_t points, int dimensions, size_t vertices);
size_t hull_result_memory(int dimensions, size_t vertices);

// A result's vertices.
Points hull_vertices(const Result *result);

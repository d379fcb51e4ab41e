// The exact closest pair of points in the plane or in space: among ties, the least pair of indices.
//
// The result has "indices" I32 [2], "points" F64 [2, dimensions], "distance" F64 [1], which is infinite if
// it is too large, and "counts" I64 [1], the number of points.
#pragma once

#include "engine/points/points.h"
#include "engine/result.h"

// There are at least two points.
void closest_pair_find(Context *context, const PointSource *source, Result *result);

// What it takes from the back end at most.
size_t closest_pair_memory(size_t points, int dimensions);

Points closest_pair_points(const Result *result);
double closest_pair_distance(const Result *result);

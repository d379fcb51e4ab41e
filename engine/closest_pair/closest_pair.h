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

void closest_pair_warn_of_twins(Context *context, const Result *result);

// A lone point has -1 for its indices and distance, and is at both ends.
typedef struct {
    const int32_t *indices;
    Points ends;
    double distance;
} ClosestPair;

Points closest_pair_points(const Result *result); // both ends of each group's pair
ClosestPair closest_pair_of_group(const Result *result, size_t group);
ClosestPair closest_pair_least(const Result *result); // of all groups, by the rounded distance

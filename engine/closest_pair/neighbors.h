// Every point's nearest neighbours within its group, exactly, and each group's closest pair.
//
// The result is as closest_pair.h has it. With groups, "indices" is [groups, 2], "points" [2 * groups,
// dimensions] and "distance" [groups]; a lone point has -1 for its indices and distance. With `neighbors`
// there are also "neighbors" I32 and "distances" F64, both [points, neighbors] and padded with -1.
#pragma once

#include "engine/points/groups.h"
#include "engine/result.h"
#include "kernels/closest_pair/tree.h"

typedef struct {
    PointGroups groups; // in host memory
    bool is_geodesic;
    uint32_t neighbors; // up to NEIGHBORS_MAX; 0 for the pairs alone
} NeighborPlan;

void neighbors_find(Context *context, const PointSource *source, const NeighborPlan *plan, Result *result);

// What it takes from the back end at most, unless nearly every point has a group of its own.
size_t neighbors_memory(size_t points, int dimensions, const NeighborPlan *plan);

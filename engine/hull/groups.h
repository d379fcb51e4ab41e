// A hull for each group of points, in the plane, in space or on the Earth.
//
// The result is as hull.h has it, with one hull after another in "indices", "vertices" and "faces".
// "measures" is [groups, 3], and "counts" has the greatest affine dimension. There are also "vertex_starts"
// and "face_starts" I32 [groups + 1], and "affine_dimensions" I32 [groups].
#pragma once

#include "engine/hull/hull.h"
#include "engine/points/groups.h"

typedef struct {
    PointGroups groups; // in host memory
    bool is_geodesic;
    HullMethod method;
} GroupHullPlan;

void hull_find_groups(Context *context, const PointSource *source, const GroupHullPlan *plan, Result *result);

// What that takes from the back end, beyond hull_work_memory for a sieve that keeps every point.
size_t hull_groups_memory(size_t points, bool is_geodesic);

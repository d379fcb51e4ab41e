#pragma once

#include "engine/hull/method.h"
#include "engine/points/groups.h"

// The hull of points in the plane: in a new block, the indices of its vertices counter-clockwise from the
// least.
uint32_t *hull_polygon(Context *context, const Points *points, HullMethod method, uint32_t *count);

typedef struct {
    uint32_t *points; // the indices of one polygon after another
    uint32_t *starts; // for each group and one more
    uint32_t count;
} HullRings;

// The same for each group. The points are listed group by group.
HullRings hull_polygons(Context *context, const Points *points, const PointGroups *groups, HullMethod method);

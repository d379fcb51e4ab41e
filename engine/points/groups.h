// Getting the groups of a job's points into the back end's memory, and the points into their order.
#pragma once

#include "engine/points/points.h"
#include "kernels/points/groups.h"

// Counts the members of groups. All is in host memory, and `ids` is NULL for one group.
PointGroups groups_count(Context *context, const uint32_t *ids, uint32_t point_count, uint32_t group_count);

PointGroups groups_import(Context *context, const PointGroups *groups, uint32_t point_count);

// Points that are listed group by group, and within a group in their own order.
typedef struct {
    Points points;
    PointGroups groups;      // its `ids` are of these points
    const uint32_t *members; // the index that each had before
} GroupedPoints;

GroupedPoints groups_gather(Context *context, const Points *points, const PointGroups *groups);

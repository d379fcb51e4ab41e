// Wraps a solid set of points in a convex shape that has few vertices.
#pragma once

#include "engine/collider/polytope.h"
#include "engine/collider/small_hull.h"

// A thread's own.
typedef struct {
    SmallHull guide, trial;
    Plane planes[2 * SMALL_HULL_MAX_VERTICES];
    Polytope shape, cut;
    Point3 corners[SMALL_HULL_MAX_VERTICES];
    Outsider spare[SMALL_HULL_MAX_VERTICES];
} WrapBench;

// Leaves a hull of at most `most` vertices, from 8 to 255, that holds all the points. `outsiders` has room
// for as many as those. Returns about how far it reaches beyond their own hull.
double wrap_points(WrapBench *bench, const Point3 *points, size_t count, uint32_t most, Outsider *outsiders,
                   SmallHull *hull);

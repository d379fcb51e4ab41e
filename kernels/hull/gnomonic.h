// The kernels of engine/hull/on_earth.c.
#pragma once

#include "kernels/points/earth.h"

// The search for the middle of a hemisphere that holds a group.
typedef struct {
    Point3 centre;
    Point3 rim[3]; // the directions that have decided it so far
    int rim_count;
    double margin;     // the cosine from the centre to those, which no centre can better
    uint64_t farthest; // the least key of a point, in this pass
    bool is_settled;
} Hemisphere;

typedef struct {
    uint32_t unsettled;
    uint32_t too_wide; // the first group that fits no hemisphere, or POINT_NONE
} HemisphereTally;

typedef struct {
    Points points; // group by group
    PointGroups groups;
    Point3 *directions;
    Hemisphere *hemispheres;
    bool is_last_pass;
    HemisphereTally *tally;
    Point2 *projected;

    const uint32_t *ring, *ring_starts; // of the projected points
    uint8_t *is_corner;                 // for each of `ring`
    uint32_t *starts;                   // for each group, how many corners it has; then scanned
    uint32_t *indices;
} GnomonicArgs;

// Over points.
KERNEL_DECLARE(gnomonic_aim, GnomonicArgs);
KERNEL_DECLARE(gnomonic_find_farthest, GnomonicArgs);
KERNEL_DECLARE(gnomonic_project, GnomonicArgs);

// Over groups.
KERNEL_DECLARE(gnomonic_recentre, GnomonicArgs);
KERNEL_DECLARE(gnomonic_find_corners, GnomonicArgs);
KERNEL_DECLARE(gnomonic_list_corners, GnomonicArgs);

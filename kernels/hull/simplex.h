// The start of a hull in space: up to four points that span all the others, and the tetrahedron that they
// make.
#pragma once

#include "kernels/hull/surface.h"

typedef struct {
    Points points;
    uint32_t stride;
    int known; // corners found so far; with none, the first is the point farthest from point 0
    uint32_t corners[4];
    uint64_t *best; // the key of the point that adds most; 0 if all lie in what the corners span
} SimplexArgs;

// How much a point would add to the simplex. It is negative if the point lies on the line or in the plane of
// the known corners.
KERNEL_FN double simplex_gain(const Points *points, const uint32_t *corners, int known, Point3 point) {
    Point3 first = point_at(points, corners[0]), second = point_at(points, corners[1]);
    if (known < 2)
        return known == 1 && point3_equal(point, first) ? -1 : point3_length(point3_minus(point, first));
    if (known == 3) {
        double height = height_above(first, second, point_at(points, corners[2]), point);
        return height == 0 ? -1 : fabs(height);
    }
    double gain = -1;
    for (int axis = 0; axis < 3; axis++) {
        Point2 u = point3_shadow(first, axis), v = point3_shadow(second, axis),
               w = point3_shadow(point, axis);
        if (turn_sign(u, v, w) != 0)
            gain = MAX(gain, 0) + fabs(triangle_area(u, v, w));
    }
    return gain;
}

// An axis along which a simplex of fewer than four corners does not collapse: z if it will do,
// else y, else x.
KERNEL_FN int simplex_clear_axis(const Point3 at[3], int known) {
    for (int axis = 2; axis > 0; axis--) {
        Point2 a = point3_shadow(at[0], axis), b = point3_shadow(at[1], axis), c = point3_shadow(at[2], axis);
        if (known == 3 ? turn_sign(a, b, c) != 0 : a.x != b.x || a.y != b.y)
            return axis;
    }
    return 0;
}

typedef struct {
    HullSurface surface;
    const uint32_t *corners; // four for each
} TetrahedronArgs;

KERNEL_DECLARE(simplex_extend, SimplexArgs); // over each `stride` points
KERNEL_DECLARE(tetrahedra_make, TetrahedronArgs);

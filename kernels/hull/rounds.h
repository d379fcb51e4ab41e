// Growing a surface in rounds, many points at a time, and the steps that come before.
#pragma once

#include "kernels/hull/surface.h"

enum {
    CURVE_BITS = 10,
    MAX_LOSSES = 63,
};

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

// An axis along which a simplex of fewer than four corners does not collapse: z if it will do, else y, else
// x.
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

typedef struct {
    uint32_t faces;
    uint32_t busy[2]; // the lengths of the two lists of that name
} RoundCounts;

typedef struct {
    // The new faces of a winner. `size` is 0 for a face that lost, and `first` is POINT_NONE for one that had
    // been replaced already.
    uint32_t first, size;
} Cone;

typedef struct {
    HullSurface surface;
    uint32_t round;
    RoundCounts *counts;
    uint32_t *busy[2];       // faces that points wait on: this round's at `round % 2`, and the next's
    Cone *cones;             // for each of this round's
    const uint32_t *outside; // the points that were still outside at the last sweep
    uint32_t *homes;         // for each point, its face or POINT_NONE
    uint8_t *losses;         // for each point, the rounds that it has tried and lost
    uint8_t *keep;           // for each of `outside`
} RoundArgs;

typedef struct {
    Points points;
    const uint32_t *indices; // NULL for all
    const uint32_t *groups;  // of the points, which then keep to them; or NULL
    Point3 origin, density;  // of a grid of 2^CURVE_BITS cells a side
    uint64_t *keys;
    uint32_t *places; // starts as 0, 1, 2 and so on, to be sorted along with the keys
} CurveArgs;

KERNEL_DECLARE(curve_keys, CurveArgs);
KERNEL_DECLARE(simplex_extend, SimplexArgs);
KERNEL_DECLARE(tetrahedra_make, TetrahedronArgs);

// Over points.
KERNEL_DECLARE(round_locate, RoundArgs);
KERNEL_DECLARE(round_relocate, RoundArgs);

// Over at least as many indices as there are busy faces.
KERNEL_DECLARE(round_claim, RoundArgs);
KERNEL_DECLARE(round_judge, RoundArgs);
KERNEL_DECLARE(round_build, RoundArgs);

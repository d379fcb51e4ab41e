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
    const uint32_t *indices;
    Point3 origin, density; // of a grid of 2^CURVE_BITS cells a side
    uint64_t *keys;
    uint32_t *places; // starts as 0, 1, 2 and so on, to be sorted along with the keys
} CurveArgs;

KERNEL_DECLARE(curve_keys, CurveArgs);
KERNEL_DECLARE(simplex_extend, SimplexArgs);

// Over points.
KERNEL_DECLARE(round_locate, RoundArgs);
KERNEL_DECLARE(round_relocate, RoundArgs);

// Over at least as many indices as there are busy faces.
KERNEL_DECLARE(round_claim, RoundArgs);
KERNEL_DECLARE(round_judge, RoundArgs);
KERNEL_DECLARE(round_build, RoundArgs);

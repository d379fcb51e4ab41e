// Growing a surface in rounds, many points at a time.
#pragma once

#include "kernels/hull/surface.h"

enum {
    MAX_LOSSES = 63, // that count toward a better ticket
};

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

// Over points.
KERNEL_DECLARE(round_locate, RoundArgs);
KERNEL_DECLARE(round_relocate, RoundArgs);

// Over at least as many indices as there are busy faces.
KERNEL_DECLARE(round_claim, RoundArgs);
KERNEL_DECLARE(round_judge, RoundArgs);
KERNEL_DECLARE(round_build, RoundArgs);

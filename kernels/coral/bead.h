// One sphere of a mould.
#pragma once

#include "kernels/math/vec3.h"

// Results store these as the rows of `beads`, in lattice units and in the order of their birth.
typedef struct {
    Vec3 at;
    float radius;
    float tint;     // from 0 at the base or in a valley to 1 where it grows
    float age;      // of its colony when it grew, so no less than its parent's
    int32_t parent; // an earlier bead that it overlaps, or -1
    uint32_t colony;
    uint32_t birth; // how many particles there are before its own
} Bead;

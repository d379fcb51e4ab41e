// Drops specks: voxels of a body that are joined to none of its balls.
#pragma once

#include "kernels/coral_model/volume.h"

typedef struct {
    Volume volume;
    // At first the voxels on the links, and in the end the body without its specks. The work grows with the
    // distance from the links, which run all through the body.
    uint64_t *reached;
    uint64_t *inflow;      // scratch of the same size
    uint32_t *busy_rounds; // one number, 0 at first
} SpeckArgs;

KERNEL_DECLARE(specks_flood, SpeckArgs);

// Finds a coral's outermost points in many directions, for a camera to be fitted to.
#pragma once

#include "kernels/coral/site.h"

enum {
    FRAME_DIRECTIONS = 96,
    FRAME_RUN = 128, // samples that one thread looks at
};

typedef struct {
    const Site *sites;
    // The samples are all the seeds, and after them every particle that is a whole number of strides on.
    uint32_t seed_count, stride, sample_count;
    Vec3 directions[FRAME_DIRECTIONS];
    float margin, floor;
    uint64_t *farthest; // for each direction, a distance above a particle; zeros at first
    Vec3 *points;
} FrameArgs;

KERNEL_DECLARE(frame_search, FrameArgs); // for each run of samples and each direction
KERNEL_DECLARE(frame_place_points, FrameArgs);

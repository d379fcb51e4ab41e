// Samples the balls' fields in each brick.
#pragma once

#include "kernels/coral_model/skeleton.h"
#include "kernels/coral_model/volume.h"

enum {
    GROOVE_WAVES = 16
};

typedef struct {
    Vec3 frequency; // turns for each voxel
    float phase;    // turns at the origin
} GrooveWave;

typedef struct {
    Volume volume;
    const Ball *balls;
    float blend;             // in voxels
    const uint32_t *members; // as in bricks.h
    const uint32_t *first_of_brick;
    uint32_t member_count;
    bool has_grooves;
    GrooveWave waves[GROOVE_WAVES];
} BodyArgs;

// Both fill in `inside`, `depths` and `tints` with the same bytes. The first suits a CPU, which can pass over
// the rows that a ball misses, and the second a GPU, where a thread has room for few sums.
KERNEL_DECLARE(body_sample_bricks, BodyArgs);
KERNEL_DECLARE(body_sample_rows, BodyArgs);

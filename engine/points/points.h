// Getting a job's points into the back end's memory, and the steps that jobs on them share.
#pragma once

#include "kernels/points/points.h"
#include "kernels/runtime/context.h"

typedef struct {
    Points points; // in host memory; without coordinates, they are drawn from the distribution
    Distribution distribution;
    uint64_t seed;
} PointSource;

// Uploads the points or draws them.
Points points_fetch(Context *context, const PointSource *source);

// The box of one point in each run of `stride`.
PointBox points_box(Context *context, const Points *points, uint32_t stride);

// The same for a few thousand points.
PointBox points_rough_box(Context *context, const Points *points);

// Huge or tiny coordinates would send every test to slow exact arithmetic. This returns a copy that is scaled
// to about unit size by a power of two, and scales `box` with it. If there is no need, or if scaling would
// round a coordinate, it returns the points themselves.
Points points_at_easy_scale(Context *context, const Points *points, PointBox *box);

// A new block, with the points at `indices`.
Points points_gather(Context *context, const Points *points, const uint32_t *indices, uint32_t count);

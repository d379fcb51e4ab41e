// Getting a job's points into the back end's memory, and the steps that jobs on them share.
#pragma once

#include "kernels/context.h"
#include "kernels/points/points.h"

typedef struct {
    Points points; // in host memory; without coordinates, they are drawn from the distribution
    Distribution distribution;
    uint64_t seed;
} PointSource;

typedef struct {
    Point3 low, high;
} PointBox;

// Uploads the points or draws them.
Points points_fetch(Context *context, const PointSource *source);

// The box of one point in each run of `stride`.
PointBox points_box(Context *context, const Points *points, uint32_t stride);

// The same for a few thousand points.
PointBox points_rough_box(Context *context, const Points *points);

// Huge or tiny points would send every test to exact arithmetic. This gives a copy near unit size, if a
// power of two makes one without rounding, and otherwise the points themselves. `box` is scaled with them.
Points points_at_easy_scale(Context *context, const Points *points, PointBox *box);

// A new block, with the points at `indices`.
Points points_gather(Context *context, const Points *points, const uint32_t *indices, uint32_t count);

// Makes the map of how far each place is from water.
#pragma once

#include "kernels/land/pixel_run.h"
#include "kernels/road/ground.h"

#define SHORE_WINDOW 32 // pixels; water that is further is not seen

// The first kernel marks the wet pixels. The second finds each pixel's distance to water along its row, and
// the third combines the rows into true distances. Each takes an index for each run of `shore`.
typedef struct {
    Raster water, shore;
    float far; // the metres that a distance of SHORE_FAR stands for
    uint8_t *wet, *along_row, *distance;
} ShoreArgs;

KERNEL_DECLARE(land_shore_sample, ShoreArgs);
KERNEL_DECLARE(land_shore_rows, ShoreArgs);
KERNEL_DECLARE(land_shore_columns, ShoreArgs);

// Makes the map of how far each place is from water.
#pragma once

#include "kernels/land/pixel_run.h"
#include "kernels/road/ground.h"

// The first kernel marks the wet pixels. The second finds each pixel's distance to water along its row, and
// the third combines the rows into true distances. Each takes an index for each run of `shore`.
typedef struct {
    Raster water, shore;
    uint8_t *wet, *along_row, *distance;
} ShoreArgs;

KERNEL_DECLARE(land_shore_sample, ShoreArgs);
KERNEL_DECLARE(land_shore_rows, ShoreArgs);
KERNEL_DECLARE(land_shore_columns, ShoreArgs);

// Makes the map of an invented landscape's water.
#pragma once

#include "kernels/land/drainage.h"

#define REACH_PIECES 32 // straight ones that a river's reach is drawn in

typedef struct {
    Drainage drainage;
    Raster target;
    uint8_t *pixels; // the target's, to be written
} WaterArgs;

KERNEL_DECLARE(land_fill_still_water, WaterArgs); // for each run of the target; it comes first
KERNEL_DECLARE(land_draw_rivers, WaterArgs);      // for each piece of each reach

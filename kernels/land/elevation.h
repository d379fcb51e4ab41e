// Makes the map of an invented landscape's heights.
#pragma once

#include "kernels/land/drainage.h"

typedef struct {
    Drainage drainage;
    Raster target;
    float *heights; // the target's pixels, to be written
} ElevationArgs;

KERNEL_DECLARE(land_raise_hills, ElevationArgs); // for each run of the target

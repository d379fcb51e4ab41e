// Adds the user's water or blockades to those of an invented landscape.
#pragma once

#include "kernels/road/raster.h"

// Each of the given map's pixels is a whole number of the target's, so that its edges stay where they were.
typedef struct {
    Raster given, invented, target;
    uint8_t *pixels; // the target's, to be written
} OverlayArgs;

KERNEL_DECLARE(land_overlay, OverlayArgs); // for each pixel of the target

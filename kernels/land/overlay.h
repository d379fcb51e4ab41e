// Adds the user's water or blockades to those of an invented landscape.
#pragma once

#include "kernels/road/raster.h"

typedef struct {
    Raster given, invented, target;
    uint8_t *pixels; // the target's, to be written
} OverlayArgs;

// Both take an index for each pixel of the target.
//
// For the result. Each given pixel is a whole number of the target's, so that its edges stay where they were.
KERNEL_DECLARE(land_overlay_smoothly, OverlayArgs);
// For growth. Each invented pixel is a whole number of the target's, so that roads far from anything given
// grow as if nothing were. A pixel is solid if it touches a given one that is.
KERNEL_DECLARE(land_overlay, OverlayArgs);

// Makes the map of an invented landscape's woods, which are its blockades.
#pragma once

#include "kernels/land/landscape.h"
#include "kernels/road/ground.h"
#include "kernels/road/place.h"

typedef struct {
    Landscape landscape;
    Ground ground;
    const Place *places;
    Raster coarse, target;
    float *woodiness; // the pixels of `coarse`: positive in a wood
    uint8_t *pixels;  // the target's, to be written
} WoodsArgs;

KERNEL_DECLARE(land_weigh_woods, WoodsArgs);  // for each run of `coarse`
KERNEL_DECLARE(land_draw_woods, WoodsArgs);   // for each run of the target
KERNEL_DECLARE(land_clear_places, WoodsArgs); // for each place

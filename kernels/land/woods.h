// Makes the map of an invented landscape's woods, which are its blockades.
#pragma once

#include "kernels/land/landscape.h"
#include "kernels/road/ground.h"

#define WOODINESS_BINS 128

typedef struct {
    Landscape landscape;
    Ground ground;
    Raster coarse, target;
    float *woodiness; // the pixels of `coarse`; in the end it is positive in a wood
    uint32_t *bins;   // a sample of the country's pixels by their woodiness; they start at 0
    float *threshold; // one value, over which lies the landscape's share of them
    uint8_t *pixels;  // the target's, to be written
} WoodsArgs;

KERNEL_DECLARE(land_weigh_woods, WoodsArgs);         // for each run of `coarse`
KERNEL_DECLARE(land_find_wood_threshold, WoodsArgs); // once
KERNEL_DECLARE(land_cut_gaps, WoodsArgs);            // for each run of `coarse`
KERNEL_DECLARE(land_draw_woods, WoodsArgs);          // for each run of the target

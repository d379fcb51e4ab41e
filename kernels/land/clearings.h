// Keeps the woods from walling a place in. Each gets a clearing, and a strip of open land that leads to a
// neighbour which is nearer to the first place. So open land joins them all.
#pragma once

#include "kernels/land/landscape.h"
#include "kernels/road/place.h"
#include "kernels/road/raster.h"

#define STRIP_PARTS 8 // that threads share a strip in

typedef struct {
    Landscape landscape;
    float margin; // metres that roads keep from woods
    const Place *places;
    Raster tiles;          // about as many as there are places
    uint32_t *tile_firsts; // the first place in each; they start as ROAD_NONE
    uint32_t *neighbours;  // for each place
    Raster woods;
    uint8_t *pixels; // of the woods, to be cleared
} ClearingArgs;

KERNEL_DECLARE(land_tile_places, ClearingArgs);     // for each place
KERNEL_DECLARE(land_find_neighbours, ClearingArgs); // for each place
KERNEL_DECLARE(land_clear_strips, ClearingArgs);    // for each part of each place's strip

// A map of bytes at ever coarser levels, each pixel the mean of four.
#pragma once

#include "kernels/road/raster.h"
#include "kernels/runtime/context.h"

#define PYRAMID_MAX_LEVELS 20

// Every level begins at the world's north-west corner. One with an odd side reaches past the east or the
// south.
typedef struct {
    int count;
    Raster levels[PYRAMID_MAX_LEVELS]; // the map itself first
} Pyramid;

// The context is on the CPU.
Pyramid pyramid_build(Context *context, const Raster *map);

// The finest level that samples so many metres apart pass over no pixel of.
int pyramid_level(const Pyramid *pyramid, double metres);

size_t pyramid_memory(const Raster *map);

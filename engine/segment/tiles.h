// Begins the merging tile by tile, so that only one tile's pixels are regions at a time.
#pragma once

#include "engine/segment/merger.h"

#define TILES_PROGRESS 0.9 // the share of a job that they take

// A tile's window is the tile with a margin to its left and above it.
typedef struct {
    uint32_t side, margin;
    uint32_t ripe_side; // at which a region stops growing until all tiles are done
    size_t columns, count;
    uint32_t window_height; // the greatest
    size_t window_pixels;   // likewise
} Tiling;

// With a `tile_size` of 0 the image is one tile.
Tiling tiling_of(const Image *image, uint32_t tile_size);

// Returns the regions that the tiles leave, which have yet to be merged to the end. `labels` starts as
// SEGMENT_NONE, and gets their numbers. `rounds` gets the most that a tile took.
RegionGraph tiles_merge(Context *context, const SegmentPlan *plan, const Tones *tones, uint32_t *labels,
                        uint32_t *rounds);

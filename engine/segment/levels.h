// An image as the merging sees it: whole levels of 8 or 16 bits, so that sums are exact.
#pragma once

#include "engine/image/image.h"

typedef struct {
    Image image;
    const void *levels;     // laid out as the samples are
    bool is_wide;           // uint16_t rather than uint8_t
    double offset, step;    // a sample is offset + step * level
    bool is_rounded;        // whether the levels are rounded, so that this is not exact
    const uint8_t *is_void; // for each pixel; NULL if every pixel has data
    double range[2];        // the samples that count as 0 and 255 in costs
} Levels;

// Fills in the rest from `image`, in the arena of a CPU context. `nodata` and `range[0]` may be NAN.
void levels_prepare(Context *context, Levels *levels, double nodata, const double range[2]);

// What that takes at most, from the header.
size_t levels_memory(const Image *image);

// How much one level counts in costs.
double levels_gain(const Levels *levels);

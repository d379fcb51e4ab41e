// Paints the regions in their mean colours.
#pragma once

#include "kernels/draw/viewport.h"
#include "kernels/math/math.h"

typedef struct {
    const double *means; // `band_count` for each region
    size_t band_count;
    size_t bands[3];     // those shown as red, green and blue
    double ranges[3][2]; // the means that each of these shows as none and as full
    Color *colors;
} RegionColorArgs;

typedef struct {
    const int32_t *labels;    // of the finest level; -1 for no data
    const int32_t *ancestors; // the region shown for each of those; NULL to show themselves
    size_t width, height;     // of the labels
    const Color *colors;      // for each region, or if `is_by_pixel` laid out as the labels are
    bool is_by_pixel;
    Color border; // 0 for none
    Viewport viewport;
    int subsamples; // along each side of a pixel
    uint32_t *pixels;
} MosaicArgs;

// The 8 bits of colour that show a sample, where `range` holds those that show as none and as full.
KERNEL_FN Color mosaic_channel(double sample, const double range[2]) {
    double value = range[0] < range[1] ? (sample - range[0]) * 255 / (range[1] - range[0]) + 0.5 : 128;
    return (Color)CLAMP(value, 0.0, 255.0);
}

KERNEL_DECLARE(mosaic_color_regions, RegionColorArgs);
KERNEL_DECLARE(mosaic_paint_tiles, MosaicArgs); // for each MOSAIC_TILE pixels of each row

#define MOSAIC_TILE 8

KERNEL_FN uint32_t mosaic_row_tiles(const Viewport *viewport) {
    return (uint32_t)(viewport->width + MOSAIC_TILE - 1) / MOSAIC_TILE;
}

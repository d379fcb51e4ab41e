// A map that is stretched over the world, and the ways to read it.
#pragma once

#include "kernels/road/geometry.h"

#define GROUND_SOLID 128 // a pixel of this value or more is water, or a blockade

// The top row is north. The pixels of elevation are floats, in metres; those of all other maps are bytes.
typedef struct {
    const void *pixels; // NULL for a map that is absent, which reads as 0
    int32_t width, height;
    double columns_per_metre, rows_per_metre;
} Raster;

KERNEL_FN Raster raster_over(Spot size, const void *pixels, int32_t width, int32_t height) {
    Raster raster = {pixels, width, height, width / (size.x * 0.01), height / (size.y * 0.01)};
    return raster;
}

KERNEL_FN size_t raster_pixel_count(const Raster *raster) {
    return (size_t)raster->width * (size_t)raster->height;
}

KERNEL_FN Vec raster_pixel_centre(const Raster *raster, uint32_t index) {
    int32_t row = (int32_t)(index / (uint32_t)raster->width), column = (int32_t)index - row * raster->width;
    return vec((float)((column + 0.5) / raster->columns_per_metre),
               (float)((raster->height - row - 0.5) / raster->rows_per_metre));
}

// Round numbers of metres often lie just between two pixels. The nudge gives them the same one on a map whose
// pixels have been cut up, however the product was rounded.
KERNEL_FN int32_t raster_clamp(double position, int32_t size) {
    const double nudge = 1e-9;
    return (int32_t)CLAMP(position + nudge, 0.0, size - 1.0);
}

// The pixel under a point. A point beyond the world's edge gets the nearest pixel.
KERNEL_FN uint32_t raster_index(const Raster *raster, Vec point) {
    int32_t row = raster->height - 1 - raster_clamp(point.y * raster->rows_per_metre, raster->height);
    return (uint32_t)(row * raster->width + raster_clamp(point.x * raster->columns_per_metre, raster->width));
}

// The columns and rows of the pixels whose centres lie in a box. `south` is the lower row number, which is
// the further north. It is empty if the box misses the map.
KERNEL_FN Box raster_window(const Raster *map, Vec low, Vec high) {
    Box window = {MAX(math_floor(low.x * map->columns_per_metre + 0.5), 0),
                  MAX(math_floor(map->height - high.y * map->rows_per_metre + 0.5), 0),
                  MIN(math_floor(high.x * map->columns_per_metre - 0.5), map->width - 1),
                  MIN(math_floor(map->height - low.y * map->rows_per_metre - 0.5), map->height - 1)};
    return window;
}

KERNEL_FN uint8_t raster_byte(const Raster *raster, Vec point) {
    return raster->pixels ? ((const uint8_t *)raster->pixels)[raster_index(raster, point)] : 0;
}

KERNEL_FN float raster_share(const Raster *raster, Vec point) {
    return (float)raster_byte(raster, point) * (1.0F / 255);
}

KERNEL_FN float raster_value(const Raster *raster, int32_t index, bool is_float) {
    return is_float ? ((const float *)raster->pixels)[index]
                    : (float)((const uint8_t *)raster->pixels)[index];
}

// Interpolates between the centres of the four pixels around a point.
KERNEL_FN float raster_smooth(const Raster *raster, Vec point, bool is_float) {
    if (!raster->pixels)
        return 0;
    double x = point.x * raster->columns_per_metre - 0.5;
    double y = raster->height - 0.5 - point.y * raster->rows_per_metre;
    x = CLAMP(x, 0.0, raster->width - 1.0);
    y = CLAMP(y, 0.0, raster->height - 1.0);
    int32_t column = (int32_t)x, row = (int32_t)y, index = row * raster->width + column;
    int32_t right = column + 1 < raster->width, below = row + 1 < raster->height ? raster->width : 0;
    double upper = math_mix(raster_value(raster, index, is_float),
                            raster_value(raster, index + right, is_float), x - column);
    double lower = math_mix(raster_value(raster, index + below, is_float),
                            raster_value(raster, index + below + right, is_float), x - column);
    return (float)math_mix(upper, lower, y - row);
}

// Looks at every pixel within `margin` metres of the segment, measured along either axis, so even a wall one
// pixel thick stops a road. Returns whether any is solid once the bits of `flip` are flipped.
KERNEL_FN bool raster_finds(const Raster *raster, Spot a, Spot b, float margin, uint8_t flip) {
    if (!raster->pixels)
        return false;
    Spot low = a.y <= b.y ? a : b, high = a.y <= b.y ? b : a;
    double across = raster->columns_per_metre * 0.01, up = raster->rows_per_metre * 0.01;
    double x0 = low.x * across, y0 = low.y * up, x1 = high.x * across, y1 = high.y * up;
    double margin_x = margin * 100.0 * across, margin_y = margin * 100.0 * up;
    double run = y1 > y0 ? (x1 - x0) / (y1 - y0) : 0;
    int32_t last_row = raster_clamp(y1 + margin_y, raster->height);
    uint8_t seen = 0;
    for (int32_t row = raster_clamp(y0 - margin_y, raster->height); row <= last_row; row++) {
        double enters = row - margin_y > y0 ? x0 + (row - margin_y - y0) * run : x0;
        double leaves = row + 1 + margin_y < y1 ? x0 + (row + 1 + margin_y - y0) * run : x1;
        const uint8_t *line = (const uint8_t *)raster->pixels + (raster->height - 1 - row) * raster->width;
        int32_t last = raster_clamp(MAX(enters, leaves) + margin_x, raster->width);
        for (int32_t column = raster_clamp(MIN(enters, leaves) - margin_x, raster->width); column <= last;
             column++)
            seen |= line[column] ^ flip;
    }
    return seen >= GROUND_SOLID;
}

// Whether the segment comes near a solid pixel. It never does on a map that is absent, nor for the next.
KERNEL_FN bool raster_touches(const Raster *raster, Spot a, Spot b, float margin) {
    return raster_finds(raster, a, b, margin, 0);
}

// Whether it comes near a pixel that is not solid.
KERNEL_FN bool raster_leaves(const Raster *raster, Spot a, Spot b, float margin) {
    return raster_finds(raster, a, b, margin, UINT8_MAX);
}

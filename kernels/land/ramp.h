// Invented water and woods are stored as a ramp that crosses GROUND_SOLID at their edge, and not as black and
// white. That lets their outlines be drawn finer than their pixels.
#pragma once

#include "kernels/road/raster.h"
#include "kernels/runtime/shared_words.h"

#define RAMP_PIXELS 2.0F // from the edge to black, or to white

KERNEL_FN float ramp_width(const Raster *map) {
    return RAMP_PIXELS / (float)MIN(map->columns_per_metre, map->rows_per_metre);
}

KERNEL_FN uint8_t ramp_value(float metres_inside, float width) {
    float value = GROUND_SOLID * (1 + metres_inside / width);
    return (uint8_t)CLAMP(value, 0.0F, 255.0F);
}

// Raises or lowers one pixel of a map that other threads are painting too. The greatest or least value wins
// in any order. The map's bytes must be a whole number of words.
KERNEL_FN void ramp_paint(uint8_t *pixels, uint32_t index, uint8_t value, bool raises) {
    uint32_t *word = (uint32_t *)pixels + index / 4, shift = index % 4 * 8, seen = shared_u32(word);
    while (raises ? (uint8_t)(seen >> shift) < value : (uint8_t)(seen >> shift) > value) {
        uint32_t before = atomic_cas_u32(word, seen, (seen & ~(0xffU << shift)) | (uint32_t)value << shift);
        if (before == seen)
            return;
        seen = before;
    }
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

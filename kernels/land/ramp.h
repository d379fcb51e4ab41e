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

typedef enum {
    RAMP_DRAW,
    RAMP_ERASE,
} RampStroke;

// Raises or lowers one pixel of a map that other threads are painting too. The greatest or least value wins
// in any order. The map's bytes must be a whole number of words.
KERNEL_FN void ramp_paint(uint8_t *pixels, uint32_t index, uint8_t value, RampStroke stroke) {
    uint32_t *word = (uint32_t *)pixels + index / 4, shift = index % 4 * 8, seen = shared_u32(word);
    while (stroke == RAMP_DRAW ? (uint8_t)(seen >> shift) < value : (uint8_t)(seen >> shift) > value) {
        uint32_t before = atomic_cas_u32(word, seen, (seen & ~(0xffU << shift)) | (uint32_t)value << shift);
        if (before == seen)
            return;
        seen = before;
    }
}

// Draws or erases all that is within `half_width` metres of a segment, which may be a point.
KERNEL_FN void ramp_paint_line(const Raster *map, uint8_t *pixels, Vec from, Vec to, float half_width,
                               RampStroke stroke) {
    float width = ramp_width(map), margin = half_width + width, step = (float)(1 / map->columns_per_metre);
    Box window = raster_window(map, vec(MIN(from.x, to.x) - margin, MIN(from.y, to.y) - margin),
                               vec(MAX(from.x, to.x) + margin, MAX(from.y, to.y) + margin));
    for (int32_t row = window.south; row <= window.north && window.west <= window.east; row++) {
        uint32_t first = (uint32_t)(row * map->width + window.west);
        Vec start = raster_pixel_centre(map, first);
        for (int32_t column = 0; column <= window.east - window.west; column++) {
            Vec point = vec(start.x + (float)column * step, start.y);
            float inside = half_width - vec_length(vec_sub(segment_nearest(from, to, point), point));
            ramp_paint(pixels, first + (uint32_t)column,
                       ramp_value(stroke == RAMP_DRAW ? inside : -inside, width), stroke);
        }
    }
}

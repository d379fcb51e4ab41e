// The maps that roads grow on, and the questions that growth asks of them.
#pragma once

#include "kernels/road/geometry.h"

#define GROUND_SOLID 128 // water or a blockade, from this value up

// A map stretched over the world, top row north. Elevation is float metres; the rest are bytes.
typedef struct {
    const void *pixels; // NULL for a map that is absent, which reads as 0
    int32_t width, height;
    double columns_per_metre, rows_per_metre;
} Raster;

typedef enum {
    MAP_POPULATION,
    MAP_WATER,
    MAP_BLOCKADES,
    MAP_ELEVATION,
    MAP_NATURAL,
    MAP_RASTER,
    MAP_RADIAL,
    MAP_COUNT,
} MapKind;

typedef struct {
    Spot size; // the north-east corner
    Raster maps[MAP_COUNT];
    Raster shore; // metres to the nearest water, up to SHORE_FAR
    float margin; // metres that a road's centre line keeps from water and blockades
} Ground;

#define SHORE_FAR 150

KERNEL_FN Raster raster_over(Spot size, const void *pixels, int32_t width, int32_t height) {
    Raster raster = {pixels, width, height, width / (size.x * 0.01), height / (size.y * 0.01)};
    return raster;
}

KERNEL_FN Vec raster_pixel_centre(const Raster *raster, uint32_t index) {
    int32_t row = (int32_t)(index / (uint32_t)raster->width), column = (int32_t)index - row * raster->width;
    return vec((float)((column + 0.5) / raster->columns_per_metre),
               (float)((raster->height - row - 0.5) / raster->rows_per_metre));
}

KERNEL_FN int32_t raster_clamp(double position, int32_t size) {
    return (int32_t)CLAMP(position, 0.0, size - 1.0);
}

// The pixel under a point. Beyond the world's edge the outermost pixels go on.
KERNEL_FN uint32_t raster_index(const Raster *raster, Vec point) {
    int32_t row = raster->height - 1 - raster_clamp(point.y * raster->rows_per_metre, raster->height);
    return (uint32_t)(row * raster->width + raster_clamp(point.x * raster->columns_per_metre, raster->width));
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

// Whether any solid pixel lies within `margin` metres, along either axis, of the segment.
// It visits every such pixel, row by row, so a wall one pixel thick holds.
KERNEL_FN bool raster_touches(const Raster *raster, Spot a, Spot b, float margin) {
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
            seen |= line[column];
    }
    return seen >= GROUND_SOLID;
}

KERNEL_FN bool ground_contains(const Ground *ground, Spot place) {
    return place.x >= 0 && place.y >= 0 && place.x <= ground->size.x && place.y <= ground->size.y;
}

KERNEL_FN Spot ground_clamp(const Ground *ground, Spot place) {
    return spot(CLAMP(place.x, 0, ground->size.x), CLAMP(place.y, 0, ground->size.y));
}

KERNEL_FN float ground_density(const Ground *ground, Vec point) {
    return raster_share(&ground->maps[MAP_POPULATION], point);
}

// The mean over a point and four others `reach` metres from it.
KERNEL_FN float ground_density_around(const Ground *ground, Vec point, float reach) {
    float sum = ground_density(ground, point);
    Vec arm = vec(reach, 0);
    for (int side = 0; side < 4; side++, arm = vec_left(arm))
        sum += ground_density(ground, vec_add(point, arm));
    return sum / 5;
}

KERNEL_FN bool ground_is_wet(const Ground *ground, Vec point) {
    return raster_byte(&ground->maps[MAP_WATER], point) >= GROUND_SOLID;
}

KERNEL_FN bool ground_is_clear(const Ground *ground, Spot a, Spot b, float margin) {
    return !raster_touches(&ground->maps[MAP_WATER], a, b, margin) &&
           !raster_touches(&ground->maps[MAP_BLOCKADES], a, b, margin);
}

// In centimetres.
KERNEL_FN int32_t ground_height(const Ground *ground, Spot place) {
    return math_round(100.0 * raster_smooth(&ground->maps[MAP_ELEVATION], spot_metres(place), true));
}

// The rise per metre, from the corners of a square of pixels about the point that is some 60 m across.
KERNEL_FN Vec ground_slope(const Ground *ground, Vec point) {
    const Raster *map = &ground->maps[MAP_ELEVATION];
    if (!map->pixels)
        return vec(0, 0);
    double x = point.x * map->columns_per_metre, y = map->height - point.y * map->rows_per_metre;
    double across = MAX(30 * map->columns_per_metre, 0.5), down = MAX(30 * map->rows_per_metre, 0.5);
    int32_t west = raster_clamp(x - across, map->width), east = raster_clamp(x + across, map->width);
    int32_t top = raster_clamp(y - down, map->height), bottom = raster_clamp(y + down, map->height);
    const float *north = (const float *)map->pixels + top * map->width,
                *south = north + (bottom - top) * map->width;
    return vec((north[east] - north[west] + south[east] - south[west]) * (float)map->columns_per_metre /
                   (float)MAX(2 * (east - west), 1),
               (north[west] - south[west] + north[east] - south[east]) * (float)map->rows_per_metre /
                   (float)MAX(2 * (bottom - top), 1));
}

// Whether a road must mind its direction here to keep under a grade.
KERNEL_FN bool ground_is_steep(const Ground *ground, Vec point, float max_grade) {
    return vec_length(ground_slope(ground, point)) > 0.65F * max_grade;
}

// The direction nearest to `heading` that keeps under a grade, with a little to spare.
KERNEL_FN Vec ground_climbing_heading(const Ground *ground, Vec point, Vec heading, float max_grade) {
    Vec slope = ground_slope(ground, point);
    if (fabsf(vec_dot(slope, heading)) <= 0.9F * max_grade)
        return heading;
    Vec across = vec_facing(vec_unit(slope, heading), heading), along = vec_facing(vec_left(across), heading);
    float share = 0.9F * max_grade / vec_length(slope);
    return vec_step(vec_scale(across, share), along, sqrtf(1 - share * share));
}

KERNEL_FN float ground_to_shore(const Ground *ground, Vec point) {
    return ground->shore.pixels ? raster_smooth(&ground->shore, point, false) : SHORE_FAR;
}

// The direction away from the nearest water; (0, 0) far from any.
KERNEL_FN Vec ground_inland(const Ground *ground, Vec point) {
    const float reach = 35;
    float east = ground_to_shore(ground, vec(point.x + reach, point.y)),
          west = ground_to_shore(ground, vec(point.x - reach, point.y));
    float north = ground_to_shore(ground, vec(point.x, point.y + reach)),
          south = ground_to_shore(ground, vec(point.x, point.y - reach));
    return vec_unit(vec(east - west, north - south), vec(0, 0));
}

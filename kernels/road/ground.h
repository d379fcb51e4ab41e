// The maps that roads grow on, and the questions that growth asks of them.
#pragma once

#include "kernels/road/raster.h"

typedef enum {
    MAP_POPULATION,
    MAP_WATER,
    MAP_BLOCKADES,
    MAP_ELEVATION,
    MAP_NATURAL,
    MAP_RASTER,
    MAP_RADIAL,
    MAP_SITE, // the last, since unlike the others it says nothing about the ground
    MAP_COUNT,
} MapKind;

typedef struct {
    Spot size; // the north-east corner
    Raster maps[MAP_COUNT];
    Raster shore;      // metres to the nearest water, up to SHORE_FAR
    Raster grain;      // of a mixed city, as in zone.h
    float water_pixel; // metres across one of the water's, before anything finer was added to it
    float margin;      // metres that a road's centre line keeps from water and blockades
} Ground;

#define SHORE_FAR 150  // metres
#define SLOPE_REACH 30 // metres each way, over which a slope is taken

KERNEL_FN size_t map_pixel_size(MapKind kind) {
    return kind == MAP_ELEVATION ? sizeof(float) : 1;
}

KERNEL_FN bool ground_has_pattern_maps(const Ground *ground) {
    return ground->maps[MAP_NATURAL].pixels || ground->maps[MAP_RASTER].pixels ||
           ground->maps[MAP_RADIAL].pixels;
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
           !raster_touches(&ground->maps[MAP_BLOCKADES], a, b, margin) &&
           !raster_leaves(&ground->maps[MAP_SITE], a, b, margin);
}

// Whether not even a bridge may run here. A road needs no margin inside the site, so it can join one at its
// edge.
KERNEL_FN bool ground_is_barred(const Ground *ground, Spot a, Spot b, float margin) {
    return raster_touches(&ground->maps[MAP_BLOCKADES], a, b, margin) ||
           raster_leaves(&ground->maps[MAP_SITE], a, b, 0);
}

// The direction out of the world, if its edge is within `reach` metres; else (0, 0).
KERNEL_FN Vec ground_way_out(const Ground *ground, Spot at, float reach) {
    Vec low = spot_metres(at), high = spot_to(at, ground->size);
    float across = MIN(low.x, high.x), up = MIN(low.y, high.y);
    if (MIN(across, up) > reach)
        return vec(0, 0);
    return across < up ? vec(low.x < high.x ? -1.0F : 1.0F, 0) : vec(0, low.y < high.y ? -1.0F : 1.0F);
}

// In metres.
KERNEL_FN float ground_elevation(const Ground *ground, Vec point) {
    return raster_smooth(&ground->maps[MAP_ELEVATION], point, true);
}

// In centimetres.
KERNEL_FN int32_t ground_height(const Ground *ground, Spot place) {
    return math_round(100.0 * ground_elevation(ground, spot_metres(place)));
}

// The rise per metre, from the corners of a square of pixels about the point.
KERNEL_FN Vec ground_slope(const Ground *ground, Vec point) {
    const Raster *map = &ground->maps[MAP_ELEVATION];
    if (!map->pixels)
        return vec(0, 0);
    double x = point.x * map->columns_per_metre, y = map->height - point.y * map->rows_per_metre;
    double across = MAX(SLOPE_REACH * map->columns_per_metre, 0.5),
           down = MAX(SLOPE_REACH * map->rows_per_metre, 0.5);
    int32_t west = raster_clamp(x - across, map->width), east = raster_clamp(x + across, map->width);
    int32_t top = raster_clamp(y - down, map->height), bottom = raster_clamp(y + down, map->height);
    const float *north = (const float *)map->pixels + top * map->width,
                *south = north + (bottom - top) * map->width;
    return vec((north[east] - north[west] + south[east] - south[west]) * (float)map->columns_per_metre /
                   (float)MAX(2 * (east - west), 1),
               (north[west] - south[west] + north[east] - south[east]) * (float)map->rows_per_metre /
                   (float)MAX(2 * (bottom - top), 1));
}

// The same, but from heights between the pixels, so that it changes smoothly along a road.
KERNEL_FN Vec ground_smooth_slope(const Ground *ground, Vec point) {
    const float reach = SLOPE_REACH;
    const Raster *map = &ground->maps[MAP_ELEVATION];
    float east = raster_smooth(map, vec(point.x + reach, point.y), true),
          west = raster_smooth(map, vec(point.x - reach, point.y), true);
    float north = raster_smooth(map, vec(point.x, point.y + reach), true),
          south = raster_smooth(map, vec(point.x, point.y - reach), true);
    return vec_scale(vec(east - west, north - south), 0.5F / reach);
}

// Whether the ground is so steep here that a road must choose its direction to stay under `max_grade`.
KERNEL_FN bool ground_is_steep(const Ground *ground, Vec point, float max_grade) {
    return vec_length(ground_slope(ground, point)) > max_grade;
}

KERNEL_FN float ground_to_shore(const Ground *ground, Vec point) {
    return ground->shore.pixels ? raster_smooth(&ground->shore, point, false) : SHORE_FAR;
}

// The direction away from the nearest water; (0, 0) far from any.
KERNEL_FN Vec ground_inland(const Ground *ground, Vec point) {
    const float reach = 35; // metres
    float east = ground_to_shore(ground, vec(point.x + reach, point.y)),
          west = ground_to_shore(ground, vec(point.x - reach, point.y));
    float north = ground_to_shore(ground, vec(point.x, point.y + reach)),
          south = ground_to_shore(ground, vec(point.x, point.y - reach));
    return vec_unit(vec(east - west, north - south), vec(0, 0));
}

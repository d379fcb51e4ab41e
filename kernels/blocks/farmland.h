// The patchwork of fields that pictures and models show in open country. No result stores it.
//
// Farms stand on a jittered grid, and each has the land that is nearest to it. It cuts that into strips along
// an axis of its own, and each strip into two fields. So the field at a point and the outline of a field can
// both be found from the seed alone.
#pragma once

#include "kernels/blocks/polygon.h"
#include "kernels/math/random.h"

#define FARM_SIDE 560.0F   // metres
#define FARM_JITTER 0.33F  // of a side; with more, a farm could border one that is not next to it on the grid
#define STRIP_WIDTH 125.0F // metres, which makes a field of about 3 ha
#define STRIP_JITTER 0.35F

enum {
    FARM_STRIPS = 5,
    FARM_FIELDS = 2 * FARM_STRIPS,
    CROP_COUNT = 4,
    SEED_FARMS = 14,
};

// The numbers that are drawn from a farm's key.
enum {
    FARM_DRAW_X,
    FARM_DRAW_Y,
    FARM_DRAW_AXIS_X,
    FARM_DRAW_AXIS_Y,
    FARM_DRAW_SIDES,
    FARM_DRAW_CUTS = FARM_DRAW_SIDES + FARM_STRIPS,
    FARM_DRAW_CROPS = FARM_DRAW_CUTS + FARM_STRIPS,
};

typedef struct {
    uint64_t key;
    Vec site;
} Farm;

KERNEL_FN Farm farm_at(uint64_t seed, int32_t column, int32_t row) {
    uint64_t key = random_hash(seed + SEED_FARMS, spot_key(spot(column, row)));
    Farm farm = {
        key, vec(FARM_SIDE * ((float)column + 0.5F + FARM_JITTER * (float)random_signed(key, FARM_DRAW_X)),
                 FARM_SIDE * ((float)row + 0.5F + FARM_JITTER * (float)random_signed(key, FARM_DRAW_Y)))};
    return farm;
}

// The direction across its strips.
KERNEL_FN Vec farm_axis(Farm farm) {
    return vec_unit(vec((float)random_signed(farm.key, FARM_DRAW_AXIS_X),
                        (float)random_signed(farm.key, FARM_DRAW_AXIS_Y)),
                    vec(1, 0));
}

// Where a strip other than the first begins, along the axis from the site.
KERNEL_FN float farm_strip_start(Farm farm, int strip) {
    float jitter = STRIP_JITTER * (float)random_signed(farm.key, FARM_DRAW_SIDES + strip);
    return STRIP_WIDTH * ((float)strip - (float)FARM_STRIPS / 2 + jitter);
}

// Where a strip is cut in two, to the left of the axis.
KERNEL_FN float farm_strip_cut(Farm farm, int strip) {
    return STRIP_WIDTH * (float)random_signed(farm.key, FARM_DRAW_CUTS + strip);
}

KERNEL_FN int farm_crop(Farm farm, int field) {
    return (int)(random_hash(farm.key, FARM_DRAW_CROPS + field) % CROP_COUNT);
}

KERNEL_FN int farmland_crop(uint64_t seed, Vec point) {
    int32_t column = math_floor(point.x / FARM_SIDE), row = math_floor(point.y / FARM_SIDE);
    Farm owner = {0, {0, 0}};
    float least = INFINITY;
    for (int near = 0; near < 9; near++) {
        Farm farm = farm_at(seed, column + near % 3 - 1, row + near / 3 - 1);
        Vec away = vec_sub(point, farm.site);
        if (vec_dot(away, away) < least) {
            least = vec_dot(away, away);
            owner = farm;
        }
    }
    Vec local = vec_in_frame(vec_sub(point, owner.site), farm_axis(owner));
    int strip = 0;
    while (strip + 1 < FARM_STRIPS && local.x >= farm_strip_start(owner, strip + 1))
        strip++;
    return farm_crop(owner, 2 * strip + (local.y >= farm_strip_cut(owner, strip)));
}

// In metres from the farm's site. It may be empty.
KERNEL_FN Polygon farmland_field(uint64_t seed, int32_t column, int32_t row, int field) {
    Farm farm = farm_at(seed, column, row);
    const float far = 2 * FARM_SIDE;
    Polygon outline = {{{-far, -far}, {far, -far}, {far, far}, {-far, far}}, 4};
    Vec axis = farm_axis(farm);
    int strip = field / 2;
    float side = field % 2 ? 1.0F : -1.0F;
    polygon_clip(&outline, vec_scale(vec_left(axis), side), side * farm_strip_cut(farm, strip));
    if (strip > 0)
        polygon_clip(&outline, axis, farm_strip_start(farm, strip));
    if (strip + 1 < FARM_STRIPS)
        polygon_clip(&outline, vec_scale(axis, -1), -farm_strip_start(farm, strip + 1));
    for (int near = 0; near < 9; near++) {
        Vec away = vec_sub(farm.site, farm_at(seed, column + near % 3 - 1, row + near / 3 - 1).site);
        polygon_clip(&outline, away, -vec_dot(away, away) / 2); // the farm itself takes nothing
    }
    return outline;
}

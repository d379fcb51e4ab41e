// How the ground looks at a place: its sheet, and the tint that varies its texture.
#pragma once

#include "kernels/street_model/sheets.h"

// Places with equal turfs blend into each other, and between others there is a sharp border.
typedef struct {
    uint8_t sheet, crop;
} Turf;

KERNEL_FN bool turf_equal(Turf one, Turf other) {
    return one.sheet == other.sheet && one.crop == other.crop;
}

KERNEL_RARE_FN Turf turf_at(const StreetWorld *world, double x, double y) {
    GroundCover cover = world_cover(world, x, y);
    Turf turf = {(uint8_t)(cover == GROUND_WOODS   ? SHEET_WOODS
                           : cover == GROUND_PAVED ? SHEET_PAVED
                           : cover == GROUND_SHORE ? SHEET_SHORE
                                                   : SHEET_GRASS),
                 0};
    if (cover == GROUND_FIELD) {
        turf.crop = (uint8_t)farmland_crop(world->city.seed, vec((float)x, (float)y));
        turf.sheet = turf.crop == 0 ? SHEET_GRASS : SHEET_FIELD; // the first crop is pasture
    }
    return turf;
}

KERNEL_FN Color turf_tint(const StreetWorld *world, Turf turf, Vec3 position) {
    const float patch = 70; // metres across the lighter and darker patches, which hide the texture's repeats
    const Color crops[CROP_COUNT] = {UNTINTED, 0x86a850ffU, 0xe0c470ffU, 0x9c7c5cffU};
    if (turf.sheet == SHEET_FIELD)
        return crops[turf.crop];
    if (turf.sheet == SHEET_SHORE) {
        float wetness = ground_wetness(&world->city.ground, vec(position.x, -position.z));
        return color_mix(UNTINTED, 0x8c9488ffU, math_smoothstep(-0.15, 0.3, wetness));
    }
    float noise = noise_2d((uint32_t)world->city.seed, position.x / patch, position.z / patch);
    if (turf.sheet == SHEET_GRASS)
        return color_mix(0x68903cffU, 0x98ac54ffU, (noise + 1) / 2);
    return color_mix(0xdcdcdcffU, UNTINTED, (noise + 1) / 2);
}

// The texture is laid on from above.
KERNEL_RARE_FN SoupVertex turf_vertex(const StreetWorld *world, Turf turf, Vec3 position, Vec3 normal) {
    return soup_vertex(position, normal, position.x, position.z, turf_tint(world, turf, position));
}

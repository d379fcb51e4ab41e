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

KERNEL_FN Turf turf_of_cover(const StreetWorld *world, GroundCover cover, double x, double y) {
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

KERNEL_RARE_FN Turf turf_at(const StreetWorld *world, double x, double y) {
    return turf_of_cover(world, world_cover(world, x, y), x, y);
}

// Grass is lush or dry in patches, and thins to bare earth where it is steep.
KERNEL_FN Color grass_tint(float patch, Vec3 normal) {
    const Color lush = 0x668848ffU, dry = 0x94a25cffU, earth = 0x988864ffU;
    const float bare_level = 0.68F, grassy_level = 0.86F; // cosines of the slope
    return color_mix(earth, color_mix(lush, dry, patch), math_smoothstep(bare_level, grassy_level, normal.y));
}

KERNEL_FN Color turf_tint(const StreetWorld *world, Turf turf, Vec3 position, Vec3 normal) {
    // Metres across the lighter and darker patches, which hide the texture's repeats.
    const float patch_side = 60;
    const int shades = 12; // few colours pack well
    const Color crops[CROP_COUNT] = {NO_TINT, 0x84a058ffU, 0xccb874ffU, 0x947c60ffU}, silt = 0x808c84ffU;
    if (turf.sheet == SHEET_FIELD)
        return crops[turf.crop];
    if (turf.sheet == SHEET_SHORE) {
        float wetness = ground_wetness(&world->city.ground, vec(position.x, -position.z));
        return color_mix(0xece8e4ffU, silt, math_smoothstep(-0.15, 0.3, wetness));
    }
    float noise = noise_2d((uint32_t)world->city.seed, position.x / patch_side, position.z / patch_side);
    float patch = (float)math_round((noise + 1) / 2 * shades) / shades;
    return turf.sheet == SHEET_GRASS ? grass_tint(patch, normal) : color_mix(0xdcdcdcffU, NO_TINT, patch);
}

// The texture is laid on from above. Each crop has its rows in a direction of its own.
KERNEL_RARE_FN SoupVertex turf_vertex(const StreetWorld *world, Turf turf, Vec3 position, Vec3 normal) {
    const Vec rows[CROP_COUNT] = {{1, 0}, {0.8F, 0.6F}, {0.28F, 0.96F}, {-0.6F, 0.8F}};
    Vec uv = vec_in_frame(vec(position.x, position.z), rows[turf.crop]);
    return soup_vertex(position, normal, uv.x, uv.y, turf_tint(world, turf, position, normal));
}

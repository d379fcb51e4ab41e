// A window of a city with its roads laid out and its ground graded, and the questions that the street model's
// kernels ask of it. The answers follow from the place alone, up to WORLD_MARGIN outside the window, so
// windows that adjoin agree.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/street_model/relief.h"

#define WORLD_MARGIN 64 // metres

typedef struct {
    City city; // as a CityExcerpt has it
    const uint32_t *building_ids;
    Extent window;
    Arm *arms;
    RoadGrid grid;
    Relief relief;
} StreetWorld;

// What the ground is covered with, roads aside.
typedef enum {
    GROUND_GRASS,
    GROUND_GARDEN,
    GROUND_FIELD,
    GROUND_WOODS,
    GROUND_PAVED,
    GROUND_SHORE, // and the water's bed
} GroundCover;

// Whether a thing with its anchor here belongs to this window.
KERNEL_FN bool world_holds(const StreetWorld *world, double x, double y) {
    return extent_holds(world->window, x, y);
}

KERNEL_FN uint32_t world_building_id(const StreetWorld *world, uint32_t building) {
    return world->building_ids ? world->building_ids[building] : building;
}

// The height of the terrain's mesh.
KERNEL_FN float world_height(const StreetWorld *world, double x, double y) {
    return relief_height(&world->relief, x, y);
}

// The use of the block there, to within half a GROUND_STEP; USE_FARMLAND outside all blocks.
KERNEL_FN LandUse world_use(const StreetWorld *world, double x, double y) {
    uint32_t use = world->relief.lattice.uses[relief_nearest(&world->relief, x, y)];
    return use < USE_COUNT ? (LandUse)use : USE_FARMLAND; // rounding can leave a corner in two blocks
}

// Metres to the nearest road, up to ROAD_GRID_REACH and negative on it. Rounded corners are not counted.
typedef struct {
    float to_kerb, to_back; // the back of its pavement or shoulder
} RoadGaps;

KERNEL_FN RoadGaps world_road_gaps(const StreetWorld *world, double x, double y) {
    RoadGaps gaps = {ROAD_GRID_REACH, ROAD_GRID_REACH};
    NearEdges near = road_grid_near(&world->grid, x, y);
    for (uint32_t at = 0; at < near.count; at++) {
        const Arm *arm = &world->arms[2 * (size_t)near.edges[at]];
        float gap = arm_distance(arm, arm_frame(arm, x, y)) - arm->half_width;
        float side = MAX(arm[0].side_width, arm[1].side_width);
        gaps.to_kerb = MIN(gaps.to_kerb, gap);
        gaps.to_back = MIN(gaps.to_back, gap - side);
    }
    return gaps;
}

KERNEL_FN float world_road_gap(const StreetWorld *world, double x, double y) {
    return world_road_gaps(world, x, y).to_back;
}

// The height of the highest road or pavement here, or else of the ground or the water.
KERNEL_FN float world_footing(const StreetWorld *world, double x, double y) {
    float ground = world_height(world, x, y),
          water = world->relief.waters[relief_nearest(&world->relief, x, y)];
    float height = MAX(ground, water);
    NearEdges near = road_grid_near(&world->grid, x, y);
    for (uint32_t at = 0; at < near.count; at++) {
        const Arm *arm = &world->arms[2 * (size_t)near.edges[at]];
        Vec local = arm_frame(arm, x, y);
        float distance = arm_distance(arm, local);
        float road =
            arm_height(arm, CLAMP(local.x, 0.0F, arm->length)) + (distance > arm->half_width ? arm->kerb : 0);
        if (distance <= arm_reach(arm))
            height = MAX(height, road);
    }
    return height;
}

// From 0 to 1.
KERNEL_FN float world_density(const StreetWorld *world, double x, double y) {
    return raster_smooth(&world->city.ground.maps[MAP_POPULATION], vec((float)x, (float)y), false) /
           UINT8_MAX;
}

KERNEL_FN bool world_is_steeper(const StreetWorld *world, Vec place, float slope) {
    return vec_length(ground_smooth_slope(&world->city.ground, place)) > slope;
}

// The shore is a beach in some places, and in others only a strip.
KERNEL_FN bool world_is_shore(const StreetWorld *world, Vec place, float wetness) {
    const float beach_wetness = -0.4F, strip_wetness = -0.06F;
    const float stretch = 260; // metres of one kind
    if (wetness <= beach_wetness)
        return false;
    float noise = noise_2d((uint32_t)world->city.seed + 1, place.x / stretch, place.y / stretch);
    return wetness > math_mix(strip_wetness, beach_wetness, math_smoothstep(0, 0.6, noise));
}

KERNEL_FN GroundCover world_cover(const StreetWorld *world, double x, double y) {
    const float meadow_wetness = -0.98F, paved_density = 0.3F, steepest_paved = 0.2F, steepest_field = 0.18F;
    const Ground *ground = &world->city.ground;
    Vec place = vec((float)x, (float)y);
    float wetness = ground_wetness(ground, place), density = world_density(world, x, y);
    LandUse use = world_use(world, x, y);
    if (world_is_shore(world, place, wetness))
        return GROUND_SHORE;
    if (raster_smooth(&ground->maps[MAP_BLOCKADES], place, false) >= GROUND_SOLID)
        return GROUND_WOODS;
    if (use == USE_INDUSTRIAL || (use == USE_COMMERCIAL && density > paved_density))
        return world_is_steeper(world, place, steepest_paved) ? GROUND_GARDEN : GROUND_PAVED;
    if (use == USE_PARK || use == USE_CIVIC || wetness > meadow_wetness)
        return GROUND_GRASS;
    if (use == USE_RESIDENTIAL || use == USE_COMMERCIAL || density >= BUILT_UP_DENSITY / 2)
        return GROUND_GARDEN;
    return world_is_steeper(world, place, steepest_field) ? GROUND_GRASS : GROUND_FIELD;
}

// The land of a tile as it looks from afar. It has the colours of the street model, so that little changes
// when that takes its place.
#pragma once

#include "kernels/draw/viewport.h"
#include "kernels/street_model/turf.h"

typedef struct {
    StreetWorld world;               // a far tile's has only the city, the window and the lattice's uses
    Color sheet_colors[SHEET_ROADS]; // the means of their textures
} TileLand;

KERNEL_FN Color color_tinted(Color color, Color tint) {
    Color product = 0;
    for (int channel = 0; channel < 4; channel++)
        product = product << 8 | (Color)(color_channel(color, channel) * color_channel(tint, channel) / 255);
    return product;
}

// Of the ground or the water's surface, before any road has cut into it.
KERNEL_FN float land_far_height(const Ground *ground, double x, double y) {
    GroundSample sample = ground_untouched(ground, x, y);
    return MAX(sample.height, sample.water);
}

// From the slope over `reach` metres each way.
KERNEL_FN Vec3 land_normal(const Ground *ground, double x, double y, double reach) {
    double east = land_far_height(ground, x + reach, y) - land_far_height(ground, x - reach, y);
    double north = land_far_height(ground, x, y + reach) - land_far_height(ground, x, y - reach);
    return vec3_unit(model_point(-east, -north, 2 * reach), vec3(0, 1, 0));
}

KERNEL_FN Color land_turf_color(const TileLand *land, Turf turf, double x, double y, Vec3 normal) {
    return color_tinted(land->sheet_colors[turf.sheet],
                        turf_tint(&land->world, turf, model_point(x, y, 0), normal));
}

typedef struct {
    TileLand land;
    Viewport viewport;
    Terrain terrain;
    bool has_roofs; // if they are not painted over it, the land of a town takes on their colour
    Color *colors;
} AerialArgs;

KERNEL_DECLARE(tile_color_land, AerialArgs); // for each pixel

typedef struct {
    uint32_t *pixels; // of a Picture
    Color water;
    uint8_t roughness;
} GlossArgs;

// Gives open water its roughness as alpha, so that it mirrors the sky as the street model's does. For each
// pixel.
KERNEL_DECLARE(tile_gloss_water, GlossArgs);

typedef struct {
    Ground ground;
    Terrain terrain;
    Viewport viewport; // what its texture shows
    Mesh mesh;
} FarGroundArgs;

// Fills the terrain's heights and its mesh. For each corner, with the square to its north-east.
KERNEL_DECLARE(tile_mesh_ground, FarGroundArgs);

// One side of a tile. Its posts run counter-clockwise round the tile, and are at most `step` apart.
typedef struct {
    int axis;     // that it runs along
    bool is_high; // whether it is the north or the east side
    double step;  // metres
    uint32_t posts, first_post;
} SkirtSide;

typedef struct {
    TileLand land;
    bool is_far;
    float floor;
    int side_count;
    SkirtSide sides[4];
    Mesh mesh;
} SkirtArgs;

// Hangs a wall from the ground's edge, which closes the gap to a neighbour of another level. For each post.
KERNEL_DECLARE(tile_hang_skirt, SkirtArgs);

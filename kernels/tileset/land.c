#include "kernels/tileset/land.h"

#include "kernels/draw/canvas.h"

#define SEED_CROWNS 44
#define CROWN_SQUARE 10.0 // metres; each may have one tree
#define CROWN_JITTER 0.14 // of that
#define SHADED_CROWN 0x2c4424ffU
#define SUNLIT_CROWN 0x587440ffU
#define FAR_FIELDS 0x7c8450ffU
#define FAR_TOWN 0x948a80ffU
#define WATER_SAMPLES 3 // along each side of a pixel

// The sizes of pixel, in metres, between which single trees and then single fields fade into their mean.
#define SHARP_CROWNS_PIXEL 2.0
#define BLURRED_CROWNS_PIXEL 6.0
#define SHARP_FIELDS_PIXEL 16.0
#define BLURRED_FIELDS_PIXEL 200.0

// Crowns stand about as densely as the street model's trees, though not in the same spots.
KERNEL_FN Color add_crowns(const AerialArgs *a, Color ground, GroundCover cover, double x, double y) {
    const double shares[] = {0.1, 0.22, 0, 1, 0, 0}; // in the order of GroundCover
    double share = shares[cover], radius = cover == GROUND_WOODS ? 0.56 : 0.34, pixel = a->viewport.pixel;
    if (share == 0)
        return ground;
    Color mean =
        color_mix(ground, color_mix(SHADED_CROWN, SUNLIT_CROWN, 0.5), share * MATH_PI * radius * radius);
    if (pixel >= BLURRED_CROWNS_PIXEL)
        return mean;
    int32_t column = math_floor(x / CROWN_SQUARE), row = math_floor(y / CROWN_SQUARE);
    uint64_t key = random_hash(a->land.world.city.seed + SEED_CROWNS, spot_key(spot(column, row)));
    Vec away = vec((float)(x / CROWN_SQUARE - column - 0.5 + CROWN_JITTER * random_signed(key, 0)),
                   (float)(y / CROWN_SQUARE - row - 0.5 + CROWN_JITTER * random_signed(key, 1)));
    double inside = (radius - vec_length(away)) * CROWN_SQUARE / pixel + 0.5;
    double light = 0.2 + 0.6 * random_unit(key, 2) - 0.7 * (away.x + away.y); // the sun is in the south-west
    Color crown = color_mix(SHADED_CROWN, SUNLIT_CROWN, CLAMP(light, 0.0, 1.0));
    Color sharp = random_unit(key, 3) < share ? color_mix(ground, crown, CLAMP(inside, 0.0, 1.0)) : ground;
    return color_mix(sharp, mean, math_smoothstep(SHARP_CROWNS_PIXEL, BLURRED_CROWNS_PIXEL, pixel));
}

// The cosine of the terrain's slope, which is all of a normal that a turf's tint asks for.
KERNEL_FN float terrain_levelness(const Terrain *terrain, double x, double y) {
    TerrainSpot spot = terrain_find(terrain, x, y);
    Vec3 first = terrain_point(terrain, spot.corners[0]);
    Vec3 facing = vec3_cross(vec3_sub(terrain_point(terrain, spot.corners[1]), first),
                             vec3_sub(terrain_point(terrain, spot.corners[2]), first));
    return fabsf(vec3_unit(facing, vec3(0, 1, 0)).y);
}

KERNEL_FN Color dry_color(const AerialArgs *a, double x, double y) {
    const double densest_town = 0.5, most_town = 0.85;
    const StreetWorld *world = &a->land.world;
    GroundCover cover = world_cover(world, x, y);
    Turf turf = turf_of_cover(world, cover, x, y);
    float levelness = turf.sheet == SHEET_GRASS ? terrain_levelness(&a->terrain, x, y) : 1;
    Color color = land_turf_color(&a->land, turf, x, y, vec3(0, levelness, 0));
    if (cover == GROUND_FIELD)
        return color_mix(color, FAR_FIELDS,
                         math_smoothstep(SHARP_FIELDS_PIXEL, BLURRED_FIELDS_PIXEL, a->viewport.pixel));
    color = add_crowns(a, color, cover, x, y);
    if (cover != GROUND_GARDEN || a->has_roofs)
        return color;
    return color_mix(color, FAR_TOWN, most_town * sqrt(MIN(world_density(world, x, y) / densest_town, 1.0)));
}

// A river that is narrower than a pixel counts for more than its share, or it would fade away.
KERNEL_FN double wet_share(const Ground *ground, double x, double y, double pixel) {
    bool is_coarse = pixel * ground->maps[MAP_WATER].columns_per_metre > 1;
    float middle = ground_wetness(ground, vec((float)x, (float)y));
    if (!is_coarse && fabsf(middle) >= 1)
        return middle > 0;
    int wet = 0;
    for (int row = 0; row < WATER_SAMPLES; row++)
        for (int column = 0; column < WATER_SAMPLES; column++)
            wet += ground_wetness(ground, vec((float)(x + ((column + 0.5) / WATER_SAMPLES - 0.5) * pixel),
                                              (float)(y + ((row + 0.5) / WATER_SAMPLES - 0.5) * pixel))) > 0;
    double share = (double)wet / (WATER_SAMPLES * WATER_SAMPLES);
    return is_coarse ? sqrt(share) : share;
}

KERNEL_WITH_GRAIN(tile_color_land, AerialArgs, 1024) {
    const Viewport *view = &a->viewport;
    uint32_t row = i / (uint32_t)view->width, column = i % (uint32_t)view->width;
    double x = view->left + (column + 0.5) * view->pixel, y = view->top - (row + 0.5) * view->pixel;
    double wet = wet_share(&a->land.world.city.ground, x, y, view->pixel);
    Color water = a->land.sheet_colors[SHEET_WATER];
    a->colors[i] = wet == 1   ? water
                   : wet == 0 ? dry_color(a, x, y)
                              : color_mix(dry_color(a, x, y), water, wet);
}

KERNEL(tile_gloss_water, GlossArgs) {
    if (a->pixels[i] == canvas_pixel_of(a->water))
        a->pixels[i] = canvas_pixel_of((a->water & ~0xffU) | a->roughness);
}

KERNEL_WITH_GRAIN(tile_mesh_ground, FarGroundArgs, 512) {
    const Terrain *terrain = &a->terrain;
    uint32_t width = (uint32_t)terrain->columns + 1, column = i % width, row = i / width;
    const double place[2] = {terrain->low[0] + column * terrain->step_x,
                             terrain->low[1] + row * terrain->step_y};
    PixelPoint texel = viewport_to_pixels(&a->viewport, place);
    Uv uv = {(float)(texel.x / a->viewport.width), (float)(texel.y / a->viewport.height)};
    terrain->heights[i] = land_far_height(&a->ground, place[0], place[1]);
    a->mesh.positions[i] = model_point(place[0], place[1], terrain->heights[i]);
    a->mesh.normals[i] = land_normal(&a->ground, place[0], place[1], MAX(terrain->step_x, terrain->step_y));
    a->mesh.uvs[i] = uv;
    if (column + 1 == width || row == (uint32_t)terrain->rows)
        return;
    MeshCursor cursor = {&a->mesh, 0, 2 * (i - row)};
    cursor_quad(&cursor, i, i + 1, i + width + 1, i + width);
}

// A skirt is lit and coloured like the ground above it, so what shows of it passes for ground.
KERNEL_HEAVY(tile_hang_skirt, SkirtArgs) {
    const StreetWorld *world = &a->land.world;
    const Ground *ground = &world->city.ground;
    int number = a->side_count - 1;
    while (a->sides[number].first_post > i)
        number--;
    const SkirtSide *side = &a->sides[number];
    uint32_t post = i - side->first_post;
    bool runs_back = side->is_high == (side->axis == 0);
    double along = world->window.low[side->axis] + (runs_back ? side->posts - 1 - post : post) * side->step;
    double across = side->is_high ? world->window.high[1 - side->axis] : world->window.low[1 - side->axis];
    along = MIN(along, world->window.high[side->axis]);
    double x = side->axis == 0 ? along : across, y = side->axis == 0 ? across : along;
    Vec3 normal = land_normal(ground, x, y, side->step);
    Color color = a->is_far && ground_wetness(ground, vec((float)x, (float)y)) > 0
                      ? a->land.sheet_colors[SHEET_WATER]
                      : land_turf_color(&a->land, turf_at(world, x, y), x, y, normal);
    MeshCursor cursor = {&a->mesh, 2 * i, 2 * (i - (uint32_t)number)};
    float top = a->is_far ? land_far_height(ground, x, y) : world_height(world, x, y);
    uint32_t own = cursor_vertex(&cursor, model_point(x, y, top), color);
    cursor_vertex(&cursor, model_point(x, y, a->floor), color);
    a->mesh.normals[own] = a->mesh.normals[own + 1] = normal;
    if (post + 1 < side->posts)
        cursor_quad(&cursor, own, own + 1, own + 3, own + 2);
}

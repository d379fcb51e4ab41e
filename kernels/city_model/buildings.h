// Buildings, as prisms on their footprints.
#pragma once

#include "kernels/city_model/terrain.h"
#include "kernels/math/random.h"

#define WALL_COLOR 0xeadcc4ffU

// `shade` is from 0 to 1, which is black.
KERNEL_FN Color building_shaded(Color color, double shade) {
    return color_mix(color, 0x000000ff, shade);
}

KERNEL_FN Color building_flat_roof(LandUse use, double chance) {
    return use == USE_INDUSTRIAL ? color_mix(0xe2e4e4ff, 0x8f9ca8ff, chance)
           : use == USE_CIVIC    ? color_mix(0x93aca0ff, 0xa9adaaff, chance)
                                 : color_mix(0xc9c5bdff, 0x9c9c9cff, chance);
}

// Pale plaster and tiled roofs for homes, sheet metal for sheds, brick for schools, and glass for towers. The
// chances go by the first corner's place.
KERNEL_FN void building_colors(LandUse use, const double *corner, double height, Color *wall, Color *roof) {
    const Color walls[] = {0xf3ead9ff, WALL_COLOR, 0xf6f1e8ff, 0xe3cdb5ff, 0xdfd9cfff};
    const double flat_roof_height = 16, flat_roof_spread = 12, tower_height = 38; // metres
    uint64_t key = spot_key(spot_of(corner));
    double chance = random_unit(key, 0);
    *wall = height > tower_height   ? color_mix(0xdde3e8ff, 0x93b0c6ff, chance)
            : use == USE_INDUSTRIAL ? color_mix(0xd5d8daff, 0xaeb6bcff, chance)
            : use == USE_CIVIC      ? color_mix(0xd9b79aff, 0xc4937aff, chance)
                                    : walls[random_hash(key, 1) % COUNT_OF(walls)];
    bool is_tiled = use == USE_RESIDENTIAL && height <= flat_roof_height + flat_roof_spread * chance;
    *roof = is_tiled ? color_mix(0xc2785aff, 0xa98a78ff, chance) : building_flat_roof(use, chance);
}

// Each corner has a vertex at the foot of the walls, one at their top and one for the roof.
KERNEL_FN MeshSize building_size(const City *city, uint32_t building) {
    uint32_t count;
    polygon_corners(&city->buildings, building, &count);
    MeshSize size = {3 * count, 3 * count - 2};
    return size;
}

// A prism from the lowest ground under it to its height above the highest.
KERNEL_FN void building_build(const City *city, const Terrain *terrain, MeshCursor *cursor,
                              uint32_t building) {
    uint32_t count, first = cursor->vertex;
    const double *corners = polygon_corners(&city->buildings, building, &count);
    double low = INFINITY, high = -INFINITY, height = city->building_heights[building];
    for (size_t at = 0; at < count; at++) {
        double ground = terrain_height(terrain, corners[2 * at], corners[2 * at + 1]);
        low = MIN(low, ground);
        high = MAX(high, ground);
    }
    Color wall, roof;
    building_colors(city_building_use(city, building), corners, height, &wall, &roof);
    for (size_t at = 0; at < count; at++) {
        Vec3 top = model_point(corners[2 * at], corners[2 * at + 1], high + height);
        uint32_t own = cursor_vertex(cursor, vec3(top.x, (float)low, top.z), wall);
        uint32_t next = at + 1 < count ? own + 3 : first;
        cursor_vertex(cursor, top, wall);
        cursor_vertex(cursor, top, roof);
        cursor_quad(cursor, own, next, next + 1, own + 1);
        if (own != first && next != first)
            cursor_triangle(cursor, first + 2, own + 2, next + 2);
    }
}

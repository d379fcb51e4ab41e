#include "api/types/road/tiles/tileset.h"

#include "api/types/road/request.h"
#include "kernels/surfaces/kinds.h"

#define OPTION(field) offsetof(TilesetOptions, field)
#define MOST_PLACE ((1 << TILE_MOST_LEVEL) - 1)

// clang-format off
#define SHARED_OPTIONS \
    {"flat", PARAM_BOOLEAN, OPTION(flat), "false", \
     .description = "Leaves the tiles in the world's own metres, as in glb, and does not stand them on the Earth."}, \
    {"compress", PARAM_BOOLEAN, OPTION(file.compress), "false", \
     .description = "Makes the tiles several times smaller, for a viewer that has meshoptimizer's decoder."}

const Param tileset_options[] = {SHARED_OPTIONS, {0}};

const Param tileset_tile_options[] = {
    {"z", PARAM_INTEGER, OPTION(z), "0", 0, TILE_MOST_LEVEL, .description = "The level; 0 is the whole world."},
    {"x", PARAM_INTEGER, OPTION(x), "0", 0, MOST_PLACE, .description = "The column, from the west."},
    {"y", PARAM_INTEGER, OPTION(y), "0", 0, MOST_PLACE, .description = "The row, from the south."},
    SHARED_OPTIONS,
    {0},
};

const Param tileset_texture_options[] = {
    {"material", PARAM_INTEGER, OPTION(material), "0", 0, MATERIAL_COUNT - 1,
     .description = "The material's number, as a tile gives it."},
    SHARED_OPTIONS,
    {0},
};
// clang-format on

Earth tileset_earth(const WriteCall *call) {
    if (((const TilesetOptions *)call->options)->flat)
        return (Earth){.is_flat = true};
    Bounds bounds;
    road_bounds(call->params, &bounds);
    return earth_place(city_extent(tileset_city(call)),
                       (Extent){{bounds.west, bounds.south}, {bounds.east, bounds.north}});
}

bool tileset_find_tile(const WriteCall *call, TileKey *key) {
    const City *city = tileset_city(call);
    *key = tileset_key(call->options);
    if (tile_exists(city, *key))
        return true;
    if (tile_side(city, key->level) < SMALLEST_TILE_SIDE)
        return context_fail(call->context, STATUS_INVALID, "this city's 3D tiles end at level %d",
                            ilogb(tile_side(city, 0) / SMALLEST_TILE_SIDE));
    return context_fail(
        call->context, STATUS_INVALID,
        "that 3D tile lies outside the world, which is %.10g x %.10g m; at level %d a tile's side is %.0f m",
        city->width, city->height, key->level, tile_side(city, key->level));
}

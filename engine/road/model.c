#include "engine/road/model.h"

#include <assert.h>

#define MAX_FOOTPRINT 16

// Pale plaster and tiled roofs for houses; stone and glass as they rise.
static void building_colors(size_t building, double height, Color *wall, Color *roof) {
    static const Color walls[] = {0xf3ead9ff, 0xeadcc4ff, 0xf6f1e8ff, 0xe3cdb5ff, 0xdfd9cfff};
    double chance = random_unit(building, 0);
    *wall = walls[random_hash(building, 1) % COUNT_OF(walls)];
    *roof = color_mix(0xc2785aff, 0xa98a78ff, chance);
    if (height > 14 + 8 * chance)
        *roof = color_mix(0xc9c5bdff, 0x9c9c9cff, chance);
    if (height > 42)
        *wall = color_mix(0xdde3e8ff, 0x93b0c6ff, chance);
}

// A prism from the lowest ground under it to its height above the highest.
static void add_building(const Modeller *modeller, size_t building) {
    uint32_t count;
    const double *corners = polygon_corners(&modeller->city->buildings, building, &count);
    assert(count <= MAX_FOOTPRINT);
    double low = INFINITY, high = -INFINITY, height = modeller->city->building_heights[building];
    for (size_t i = 0; i < count; i++) {
        double ground = model_ground_height(modeller, corners[2 * i], corners[2 * i + 1]);
        low = MIN(low, ground);
        high = MAX(high, ground);
        if (!model_shows(modeller, corners + 2 * i))
            return;
    }
    Color wall, roof;
    building_colors(building, height, &wall, &roof);
    builder_reserve(modeller->builder, 3 * (size_t)count);
    uint32_t first = modeller->builder->chunk.vertex_count;
    for (size_t i = 0; i < count; i++) {
        model_vertex(modeller, corners[2 * i], corners[2 * i + 1], low, wall);
        model_vertex(modeller, corners[2 * i], corners[2 * i + 1], high + height, wall);
        model_vertex(modeller, corners[2 * i], corners[2 * i + 1], high + height, roof);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t own = first + 3 * i, next = first + 3 * ((i + 1) % count);
        builder_quad(modeller->builder, own, next, next + 1, own + 1);
        if (i > 0 && i + 1 < count)
            builder_triangle(modeller->builder, first + 2, own + 2, next + 2);
    }
}

static void emit(Context *context, const void *model, const MeshSink *sink) {
    Modeller modeller = {.model = model, .city = ((const CityModel *)model)->city, .context = context};
    uint64_t mark = context_mark(context);
    model_lay_ground(&modeller);
    modeller.builder = builder_open(context, sink);
    if (!modeller.builder)
        return;
    model_add_ground(&modeller);
    model_add_roads(&modeller);
    builder_part(modeller.builder, "buildings", 0xeadcc4ff, true);
    for (size_t i = 0; i < modeller.city->buildings.count && context->status == STATUS_OK; i++)
        add_building(&modeller, i);
    builder_close(context, modeller.builder);
    context_release(context, mark);
}

Mesh city_mesh(const CityModel *model) {
    return (Mesh){emit, model, .decimals = 2};
}

#include "engine/road/tileset/tile.h"

#include "engine/road/street_model/model.h"
#include "engine/road/tileset/far.h"
#include "engine/road/tileset/skirt.h"

static bool is_far(const City *city, TileKey key) {
    return tile_side(city, key.level) > STREET_TILE_SIDE;
}

static Scene near_scene(Context *context, const TileSketch *sketch, const MaterialFiles *files) {
    StreetWorld world =
        street_world_of_plots(context, sketch->city, tile_extent(sketch->city, sketch->key), &sketch->plots);
    if (!context_ok(context))
        return (Scene){0};
    Scene scene = street_scene_of_world(context, &world, MODEL_VISIBLE_PARTS, files);
    // Cesium lights nothing that has no normals.
    for (size_t part = 0; part < scene.part_count; part++)
        scene.parts[part].is_faceted = false;
    TileLand land = tile_land(&world);
    skirt_add(context, &scene, &land, NULL, sketch->floor);
    return scene;
}

Scene tile_scene(Context *context, const TileSketch *sketch, const MaterialFiles *files) {
    return is_far(sketch->city, sketch->key) ? far_scene(context, sketch)
                                             : near_scene(context, sketch, files);
}

TileCost tile_cost(const City *city, TileKey key) {
    if (is_far(city, key))
        return (TileCost){far_scene_triangles(), far_scene_cpu_ms(city, key),
                          far_scene_memory() + tile_sketch_memory(city, key)};
    Extent window = tile_extent(city, key);
    return (TileCost){street_scene_triangles(city, window, MODEL_VISIBLE_PARTS),
                      street_scene_cpu_ms(city, window, MODEL_VISIBLE_PARTS) - materials_cpu_ms(),
                      street_scene_memory(city, window, MODEL_VISIBLE_PARTS) + tile_sketch_memory(city, key)};
}

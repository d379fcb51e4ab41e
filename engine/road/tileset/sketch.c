#include "engine/road/tileset/sketch.h"

#include "engine/road/street_model/world.h"
#include "kernels/runtime/primitives.h"

// The largest texels, in metres, at which these are still shown one by one.
#define BUILDINGS_TEXEL 8
#define STREETS_TEXEL 16
#define ID_BITS 32

bool tile_has_buildings(double side) {
    return side <= BUILDINGS_TEXEL * TILE_TEXELS;
}

static bool has_streets(double side) {
    return side <= STREETS_TEXEL * TILE_TEXELS;
}

static Extent reach_of(const City *city, TileKey key) {
    Extent extent = tile_extent(city, key);
    return extent_join(extent_widen(extent, BUILDING_REACH), street_world_reach(extent));
}

// Lists the runs of buildings in some blocks, with the first of each as its key. Without `firsts` it only
// counts.
static size_t list_runs(const Plots *plots, IdList blocks, uint64_t *firsts, uint32_t *ends) {
    size_t count = 0;
    for (size_t at = 0; at < blocks.count; at++)
        for (uint32_t run = plots->last_runs[blocks.items[at]]; run != ROAD_NONE;
             run = plots->runs[run].earlier) {
            if (firsts) {
                firsts[count] = plots->runs[run].first;
                ends[count] = plots->runs[run].end;
            }
            count++;
        }
    return count;
}

static IdList find_buildings(Context *context, const CityAtlas *atlas, IdList blocks, Extent extent) {
    size_t runs = list_runs(&atlas->plots, blocks, NULL, NULL), most = 0;
    uint64_t *firsts = CONTEXT_NEW(context, uint64_t, runs);
    uint32_t *ends = CONTEXT_NEW(context, uint32_t, runs);
    if (!context_ok(context))
        return (IdList){0};
    list_runs(&atlas->plots, blocks, firsts, ends);
    primitive_sort(context, firsts, ends, runs, ID_BITS);
    for (size_t run = 0; run < runs; run++)
        most += ends[run] - firsts[run];
    IdList found = {CONTEXT_NEW(context, uint32_t, most)};
    for (size_t run = 0; run < runs && found.items; run++)
        for (uint32_t building = (uint32_t)firsts[run], count; building < ends[run]; building++) {
            const double *corner = polygon_corners(&atlas->city.buildings, building, &count);
            if (extent_holds(extent, corner[0], corner[1]))
                found.items[found.count++] = building;
        }
    context_free(context, firsts);
    context_free(context, ends);
    return found;
}

TileSketch tile_sketch(Context *context, const CityAtlas *atlas, TileKey key) {
    TileSketch sketch = {&atlas->city, key};
    Extent extent = reach_of(sketch.city, key);
    double side = tile_side(sketch.city, key.level);
    if (has_streets(side))
        sketch.plots.blocks = box_tree_find(context, &atlas->plots.blocks, extent, 0);
    if (tile_has_buildings(side))
        sketch.plots.buildings = find_buildings(context, atlas, sketch.plots.blocks, extent);
    sketch.near = city_sketch(context, sketch.city, extent, &sketch.plots, has_streets(side));
    sketch.floor = tile_floor(atlas, &sketch.near, key);
    return sketch;
}

size_t tile_sketch_memory(const City *city, TileKey key) {
    double side = tile_side(city, key.level);
    return city_sketch_memory(city, reach_of(city, key), has_streets(side), tile_has_buildings(side));
}

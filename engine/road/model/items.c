#include "engine/road/model/items.h"

#include "engine/road/model/ground.h"
#include "engine/road/model/parts.h"
#include "engine/scene/runs.h"
#include "kernels/city_model/buildings.h"
#include "kernels/city_model/roads.h"

#define BRIDGE_COLOR 0x77787effU
#define TRIANGLES_FOR_AN_EDGE 8 // its last piece, and its share of junctions and bridges

ItemChoice items_choose_all(const City *city) {
    return (ItemChoice){{.count = (uint32_t)city->edge_count}, {.count = (uint32_t)city->buildings.count}};
}

static CityItems list_kept(Context *context, const uint8_t *keep, size_t count) {
    uint32_t *chosen = CONTEXT_NEW(context, uint32_t, count);
    return (CityItems){chosen, 0, primitive_compact(context, keep, count, chosen)};
}

ItemChoice items_choose(Context *context, const City *city, const uint8_t *keep) {
    if (!context_ok(context))
        return (ItemChoice){0};
    CityItems edges = list_kept(context, keep, city->edge_count);
    return (ItemChoice){edges, list_kept(context, keep + city->edge_count, city->buildings.count)};
}

CityItems items_choose_anchored(Context *context, const City *city, Extent window) {
    ItemSightArgs args = {*city, .keep = CONTEXT_NEW(context, uint8_t, city->buildings.count),
                          .window = window};
    city_find_anchored(context, city->buildings.count, &args);
    CityItems kept = list_kept(context, args.keep, city->buildings.count);
    context_free(context, args.keep);
    return kept;
}

CityItems items_of_part(const ItemChoice *choice, CityPart part) {
    return part == PART_BUILDINGS ? choice->buildings : choice->edges;
}

ScenePart items_mesh(Context *context, const City *city, const Terrain *terrain, CityPart part,
                     CityItems items) {
    static const Color colors[PART_COUNT] = {[PART_STREETS] = STREET_COLOR,
                                             [PART_HIGHWAYS] = HIGHWAY_COLOR,
                                             [PART_BRIDGES] = BRIDGE_COLOR,
                                             [PART_BUILDINGS] = WALL_COLOR};
    ItemArgs args = {*city, *terrain, part, items, runs_allocate(context, items.count)};
    city_count_items(context, items.count, &args);
    MeshSize size = runs_scan(context, &args.runs, items.count);
    if (size.triangles > 0) {
        args.mesh = mesh_allocate(context, size.vertices, size.triangles, part == PART_BUILDINGS);
        args.mesh.ids = part == PART_BUILDINGS ? CONTEXT_NEW(context, uint32_t, size.vertices) : NULL;
        city_build_items(context, items.count, &args);
    }
    runs_free(context, &args.runs);
    return (ScenePart){model_part_names[MODEL_STREETS + part], args.mesh, material_plain(colors[part]),
                       .id_name = BUILDING_ID_NAME};
}

static size_t count_of(const City *city, bool of_buildings) {
    return of_buildings ? city->buildings.count : city->edge_count;
}

// Leaves the sums in `args`.
static uint32_t weigh(Context *context, ItemRankArgs *args) {
    size_t count = count_of(&args->city, args->of_buildings);
    args->triangles = CONTEXT_NEW(context, uint32_t, count);
    city_weigh_items(context, count, args);
    return primitive_scan(context, args->triangles, count);
}

uint32_t items_count_triangles(Context *context, const City *city, const Terrain *plan, bool of_buildings) {
    ItemRankArgs args = {*city, *plan, of_buildings};
    uint32_t triangles = weigh(context, &args);
    context_free(context, args.triangles);
    return triangles;
}

CityItems items_choose_best(Context *context, const City *city, const Terrain *plan, bool of_buildings,
                            uint32_t room) {
    size_t count = count_of(city, of_buildings);
    ItemRankArgs args = {*city, *plan, of_buildings, .room = room,
                         .keep = CONTEXT_NEW(context, uint8_t, count)};
    uint64_t mark = context_mark(context);
    args.ranks = CONTEXT_NEW(context, uint64_t, count);
    args.order = CONTEXT_NEW(context, uint32_t, count);
    city_rank_items(context, count, &args);
    primitive_sort(context, args.ranks, args.order, count, ITEM_RANK_BITS);
    weigh(context, &args);
    city_keep_fitting(context, count, &args);
    context_release(context, mark);
    return list_kept(context, args.keep, count);
}

double items_estimate_triangles(const City *city) {
    double piece = MAX(terrain_plan_whole(city).step_x, LEAST_ROAD_PIECE);
    double roads =
        TRIANGLES_FOR_AN_EDGE * (double)city->edge_count + 2 * city->figures[FIGURE_TOTAL_LENGTH] / piece;
    return roads + (city->buildings.count > 0 ? 3.0 * city->buildings.starts[city->buildings.count] : 0);
}

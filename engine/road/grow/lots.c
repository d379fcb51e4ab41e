// Drives kernels/blocks/lots.h: one pass counts the lots and buildings, and a second writes them.
#include "engine/road/steer/steering.h"

#include "kernels/runtime/primitives.h"

static void begin_list(Context *context, PolygonList *list, size_t halves) {
    list->firsts = CONTEXT_NEW(context, uint32_t, halves);
    list->corner_firsts = CONTEXT_NEW(context, uint32_t, halves);
}

static ListSize allocate_list(Context *context, PolygonList *list, size_t halves) {
    ListSize size = {primitive_scan(context, list->firsts, halves), 0};
    if (size.polygons > ROAD_MAX_LOTS)
        context_fail(context, STATUS_TOO_LARGE,
                     "the city has %zu lots, and the limit is %d; make it smaller or leave out buildings",
                     size.polygons, ROAD_MAX_LOTS);
    size.corners = primitive_scan(context, list->corner_firsts, halves);
    list->starts = CONTEXT_NEW_ZEROED(context, uint32_t, size.polygons + 1);
    list->corners = CONTEXT_NEW(context, double, 2 * size.corners);
    list->owners = CONTEXT_NEW(context, uint32_t, size.polygons);
    return size;
}

// Without `buildings` the lists stay empty, and only take an earlier job's lots.
static Parcels cut_lots(RoadWork *work, LotArgs args) {
    Context *context = work->context;
    size_t halves = work->params->buildings ? 2 * (size_t)work->graph.edge_count : 0;
    begin_list(context, &args.lots, halves);
    begin_list(context, &args.buildings, halves);
    road_cut_lots(context, halves, &args);

    ListSize lots = allocate_list(context, &args.lots, halves);
    ListSize buildings = allocate_list(context, &args.buildings, halves);
    args.heights = CONTEXT_NEW(context, double, buildings.polygons);
    args.uses = CONTEXT_NEW(context, uint8_t, buildings.polygons);
    args.levels = CONTEXT_NEW(context, uint8_t, buildings.polygons);
    args.writes = true;
    road_cut_lots(context, halves, &args);
    return (Parcels){args.lots, args.buildings, lots, buildings, args.heights, args.uses, args.levels};
}

static void store_parcels(Result *result, Context *context, const Parcels *parcels) {
    ListSize lots = parcels->lot_size, buildings = parcels->building_size;
    result_take(result, context, "lot_starts", ARRAY_U32, lots.polygons + 1, 0, parcels->lots.starts);
    result_take(result, context, "lot_corners", ARRAY_F64, lots.corners, 2, parcels->lots.corners);
    result_take(result, context, "lot_blocks", ARRAY_U32, lots.polygons, 0, parcels->lots.owners);
    result_take(result, context, "building_starts", ARRAY_U32, buildings.polygons + 1, 0,
                parcels->buildings.starts);
    result_take(result, context, "building_corners", ARRAY_F64, buildings.corners, 2,
                parcels->buildings.corners);
    result_take(result, context, "building_lots", ARRAY_U32, buildings.polygons, 0,
                parcels->buildings.owners);
    result_take(result, context, "building_heights", ARRAY_F64, buildings.polygons, 0, parcels->heights);
    result_take(result, context, "building_uses", ARRAY_U8, buildings.polygons, 0, parcels->uses);
    result_take(result, context, "building_levels", ARRAY_U8, buildings.polygons, 0, parcels->levels);
}

void road_store_lots(RoadWork *work, const Faces *faces, uint8_t *block_uses, const double *block_areas) {
    LotArgs args = {.graph = work->graph,
                    .ground = work->ground,
                    .settings = work->settings,
                    .face_of = faces->face_of,
                    .next = faces->next,
                    .has_farms = work->rules.has_farms,
                    .block_uses = block_uses,
                    .block_areas = block_areas,
                    .seed = work->rules.seed,
                    .street_length = work->gauge,
                    .max_height = isnan(work->params->max_building_height)
                                      ? INFINITY
                                      : work->params->max_building_height};
    args.grid = road_index_graph(work->context, work->graph, road_index_shape(work->params, ROAD_STREET),
                                 work->graph.edge_count / 2);
    KeptLots kept = road_keep_earlier_lots(work, faces, args.grid, block_uses);
    args.ground.maps[MAP_SITE] = kept.vacant;
    Parcels parcels = cut_lots(work, args);
    road_append_kept_lots(work, kept, &parcels);
    store_parcels(work->result, work->context, &parcels);
}

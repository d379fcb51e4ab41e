// Drives kernels/blocks/lots.h: one pass counts the lots and buildings, and a second writes them.
#include "engine/road/grow/stages.h"

#include "kernels/blocks/lots.h"
#include "kernels/runtime/primitives.h"

typedef struct {
    size_t polygons, corners;
} ListSize;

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

void road_store_lots(RoadWork *work, const Faces *faces, const SettingGrid *settings,
                     const uint8_t *block_uses, const double *block_areas) {
    Context *context = work->context;
    Result *result = work->result;
    size_t halves = 2 * (size_t)work->graph.edge_count;
    LotArgs args = {.graph = work->graph,
                    .ground = work->ground,
                    .settings = *settings,
                    .face_of = faces->face_of,
                    .next = faces->next,
                    .has_farms = work->rules.has_farms,
                    .block_uses = block_uses,
                    .block_areas = block_areas,
                    .seed = work->rules.seed,
                    .street_length = work->rules.street_length,
                    .max_height = isnan(work->params->max_building_height)
                                      ? INFINITY
                                      : work->params->max_building_height};
    args.grid = road_index_graph(context, work->graph, road_index_shape(work->params, ROAD_STREET),
                                 (uint32_t)halves / 4);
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

    result_take(result, context, "lot_starts", ARRAY_U32, lots.polygons + 1, 0, args.lots.starts);
    result_take(result, context, "lot_corners", ARRAY_F64, lots.corners, 2, args.lots.corners);
    result_take(result, context, "lot_blocks", ARRAY_U32, lots.polygons, 0, args.lots.owners);
    result_take(result, context, "building_starts", ARRAY_U32, buildings.polygons + 1, 0,
                args.buildings.starts);
    result_take(result, context, "building_corners", ARRAY_F64, buildings.corners, 2, args.buildings.corners);
    result_take(result, context, "building_lots", ARRAY_U32, buildings.polygons, 0, args.buildings.owners);
    result_take(result, context, "building_heights", ARRAY_F64, buildings.polygons, 0, args.heights);
    result_take(result, context, "building_uses", ARRAY_U8, buildings.polygons, 0, args.uses);
    result_take(result, context, "building_levels", ARRAY_U8, buildings.polygons, 0, args.levels);
}

// Drives kernels/blocks/setting.h and zoning.h.
#include "engine/road/grow/stages.h"

#include "kernels/blocks/zoning.h"

#define LEAST_CELL_SIDE 40000 // centimetres; villages are further apart than this
#define MOST_CELLS_ALONG 512

SettingGrid road_find_settings(RoadWork *work) {
    Spot size = work->ground.size;
    int32_t side = MAX(MAX(size.x, size.y) / MOST_CELLS_ALONG, LEAST_CELL_SIDE);
    SettingGrid grid = {work->places, size.x / side + 1, size.y / side + 1, side};
    size_t cells = (size_t)grid.columns * (size_t)grid.rows;
    grid.nearest = context_alloc_filled(work->context, cells, sizeof(uint64_t), UINT8_MAX);
    grid.statures = CONTEXT_NEW_ZEROED(work->context, uint32_t, cells);
    setting_mark_places(work->context, (size_t)SETTING_LANES * work->place_count, &grid);
    return grid;
}

uint8_t *road_zone_blocks(RoadWork *work, const Faces *faces) {
    Context *context = work->context;
    ZoningArgs args = {work->graph,    *faces,          work->ground,
                       work->settings, work->land_seed, work->rules.street_length};
    args.uses = CONTEXT_NEW(context, uint8_t, faces->count);
    args.greatest_classes = CONTEXT_NEW_ZEROED(context, uint32_t, faces->count);
    zoning_find_main_roads(context, 2 * (size_t)work->graph.edge_count, &args);
    zoning_choose_uses(context, faces->count, &args);
    context_free(context, args.greatest_classes);
    return args.uses;
}

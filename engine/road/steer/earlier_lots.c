// Drives kernels/steer/kept_lots.h, and copies the lots that stay.
#include "engine/road/steer/steering.h"

#include "engine/road/city.h"
#include "engine/road/gazetteer/attributes.h"
#include "kernels/runtime/primitives.h"
#include "kernels/steer/kept_lots.h"

#define VACANT_PIXEL 2.0 // metres

void road_keep_earlier_uses(RoadWork *work, const Faces *faces, uint8_t *block_uses) {
    Context *context = work->context;
    const City *city = &work->inputs->existing.city;
    if (!road_has_earlier_job(work))
        return;
    uint64_t mark = context_mark(context);
    KeptLotArgs args = {city_import(context, city, CITY_GRAPH | CITY_BLOCKS), work->graph, *faces,
                        block_uses};
    args.keys = CONTEXT_NEW(context, uint64_t, city->block_count);
    args.order = CONTEXT_NEW(context, uint32_t, city->block_count);
    kept_key_blocks(context, city->block_count, &args);
    primitive_sort(context, args.keys, args.order, city->block_count, 64);
    kept_copy_uses(context, faces->count, &args);
    context_release(context, mark);
}

// All of the site, or of the world if there is none.
static Raster begin_vacant_land(RoadWork *work) {
    Raster site = work->ground.maps[MAP_SITE], vacant = road_refine_map(work, site, VACANT_PIXEL, false);
    if (!site.pixels)
        context_fill(work->context, (void *)vacant.pixels, UINT8_MAX, raster_pixel_count(&vacant));
    return vacant;
}

KeptLots road_keep_earlier_lots(RoadWork *work, const Faces *faces, EdgeGrid grid, uint8_t *block_uses) {
    Context *context = work->context;
    const City *city = &work->inputs->existing.city;
    if (city->lots.count == 0)
        return (KeptLots){NULL, work->site};
    KeptLotArgs args = {city_import(context, city, CITY_LOTS),
                        work->graph,
                        *faces,
                        block_uses,
                        .grid = grid,
                        .site = work->ground.maps[MAP_SITE],
                        .obstacles = work->obstacles};
    args.lot_blocks = CONTEXT_NEW(context, uint32_t, city->lots.count);
    args.vacant = work->params->buildings ? begin_vacant_land(work) : (Raster){0};
    args.vacant_pixels = (uint8_t *)args.vacant.pixels;
    kept_judge_lots(context, city->lots.count, &args);
    args.lanes = context->backend->is_gpu ? KERNEL_WARP : 1;
    kept_take_land(context, city->lots.count * args.lanes, &args);
    return (KeptLots){context_fetch(context, args.lot_blocks, city->lots.count * sizeof(uint32_t)),
                      args.vacant};
}

// Moves an array to host memory, with room for `more`.
#define WIDEN(array, count, more) ((array) = widen(context, array, count, more, sizeof *(array)))

static void *widen(Context *context, void *array, size_t count, size_t more, size_t size) {
    void *wider = context_alloc_host(context, count + more, size);
    if (wider)
        context_download(context, wider, array, count * size);
    context_free(context, array);
    return wider;
}

static void widen_list(Context *context, PolygonList *list, ListSize size, const Polygons *more) {
    WIDEN(list->starts, size.polygons + 1, more->count);
    WIDEN(list->corners, 2 * size.corners, more->count > 0 ? 2 * (size_t)more->starts[more->count] : 0);
    WIDEN(list->owners, size.polygons, more->count);
}

static void append_polygon(PolygonList *list, ListSize *size, const Polygons *from, size_t index,
                           uint32_t owner) {
    uint32_t count;
    const double *corners = polygon_corners(from, index, &count);
    memcpy(list->corners + 2 * size->corners, corners, 2 * (size_t)count * sizeof *corners);
    list->owners[size->polygons] = owner;
    size->corners += count;
    list->starts[++size->polygons] = (uint32_t)size->corners;
}

void road_append_kept_lots(RoadWork *work, KeptLots kept, Parcels *parcels) {
    Context *context = work->context;
    const City *city = &work->inputs->existing.city;
    if (!kept.blocks)
        return;
    widen_list(context, &parcels->lots, parcels->lot_size, &city->lots);
    widen_list(context, &parcels->buildings, parcels->building_size, &city->buildings);
    WIDEN(parcels->heights, parcels->building_size.polygons, city->buildings.count);
    WIDEN(parcels->uses, parcels->building_size.polygons, city->buildings.count);
    WIDEN(parcels->levels, parcels->building_size.polygons, city->buildings.count);
    uint32_t *new_ids = CONTEXT_NEW_HOST(context, uint32_t, city->lots.count);
    if (!context_ok(context))
        return;
    for (size_t lot = 0; lot < city->lots.count; lot++) {
        new_ids[lot] = (uint32_t)parcels->lot_size.polygons;
        if (kept.blocks[lot] != ROAD_NONE)
            append_polygon(&parcels->lots, &parcels->lot_size, &city->lots, lot, kept.blocks[lot]);
    }
    for (size_t building = 0; building < city->buildings.count; building++) {
        uint32_t lot = city->building_lots[building];
        size_t index = parcels->building_size.polygons;
        if (kept.blocks[lot] == ROAD_NONE)
            continue;
        parcels->heights[index] = city->building_heights[building];
        parcels->uses[index] = (uint8_t)city_building_use(city, building);
        parcels->levels[index] = (uint8_t)city_building_levels(city, building);
        append_polygon(&parcels->buildings, &parcels->building_size, &city->buildings, building,
                       new_ids[lot]);
    }
}

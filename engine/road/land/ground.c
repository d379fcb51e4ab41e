// Puts the maps on the back end, invents those that are missing, and stores the ground with the result.
#include "engine/road/steer/steering.h"

#include "engine/road/land/drainage.h"
#include "engine/road/land/plan.h"
#include "engine/road/land/shore.h"
#include "kernels/land/clearings.h"
#include "kernels/land/elevation.h"
#include "kernels/land/overlay.h"
#include "kernels/land/pixel_run.h"
#include "kernels/land/water.h"
#include "kernels/land/woods.h"

#define OUTLINE_STRAY 0.2 // pixels

static Raster blank_raster(const RoadWork *work, GridShape shape) {
    return raster_over(work->ground.size, NULL, shape.columns, shape.rows);
}

// Kernels paint these maps a word at a time.
static uint8_t *new_painted_map(Context *context, const Raster *map) {
    return (uint8_t *)CONTEXT_NEW(context, uint32_t, (raster_pixel_count(map) + 3) / 4);
}

// A map whose pixels are those of `map`, cut up to be about as fine as those of `other`.
static Raster cut_up(const RoadWork *work, Raster map, Raster other) {
    return raster_over(work->ground.size, NULL, map.width * MAX((other.width + map.width / 2) / map.width, 1),
                       map.height * MAX((other.height + map.height / 2) / map.height, 1));
}

static Raster overlay(Context *context, OverlayArgs args,
                      void (*kernel)(Context *, size_t, const OverlayArgs *)) {
    args.target.pixels = args.pixels = CONTEXT_NEW(context, uint8_t, raster_pixel_count(&args.target));
    kernel(context, raster_pixel_count(&args.target), &args);
    return args.target;
}

// Puts an invented map of water or woods on the ground, together with the user's if there is one.
static void add_map(RoadWork *work, MapKind kind, Raster invented) {
    Context *context = work->context;
    Raster given = work->ground.maps[kind];
    work->ground.maps[kind] = invented;
    if (!given.pixels)
        return;
    work->shown[kind] = overlay(context, (OverlayArgs){given, invented, cut_up(work, given, invented)},
                                land_overlay_smoothly);
    work->ground.maps[kind] =
        overlay(context, (OverlayArgs){given, invented, cut_up(work, invented, given)}, land_overlay);
    context_free(context, given.pixels);
    context_free(context, invented.pixels);
}

static void invent_water(RoadWork *work, const Drainage *drainage) {
    WaterArgs args = {*drainage, blank_raster(work, road_fine_map_shape(work->params))};
    args.target.pixels = args.pixels = new_painted_map(work->context, &args.target);
    land_fill_still_water(work->context, raster_run_count(&args.target), &args);
    land_draw_rivers(work->context, (size_t)drainage_node_count(drainage) * REACH_PIECES, &args);
    add_map(work, MAP_WATER, args.target);
    work->ground.water_pixel = (float)(1 / args.target.columns_per_metre);
    // Pictures draw water and woods with smooth outlines, which stray a little from the pixels that roads are
    // tested against. So roads keep a little further away.
    work->ground.margin += (float)(OUTLINE_STRAY / args.target.columns_per_metre);
}

static void invent_elevation(RoadWork *work, const Drainage *drainage) {
    ElevationArgs args = {*drainage, blank_raster(work, road_coarse_map_shape(work->params))};
    args.target.pixels = args.heights = CONTEXT_NEW(work->context, float, raster_pixel_count(&args.target));
    land_raise_hills(work->context, raster_run_count(&args.target), &args);
    work->ground.maps[MAP_ELEVATION] = args.target;
}

static void invent_landscape(RoadWork *work) {
    Drainage drainage = road_drain(work->context, work->params, &work->ground);
    invent_water(work, &drainage);
    if (!drainage.given_elevation.pixels)
        invent_elevation(work, &drainage);
    road_free_drainage(work->context, &drainage);
}

static Raster import_map(RoadWork *work, MapKind kind, const Raster *map) {
    if (!map->pixels)
        return (Raster){0};
    const void *pixels =
        context_import(work->context, map->pixels, raster_pixel_count(map) * map_pixel_size(kind));
    return raster_over(work->ground.size, pixels, map->width, map->height);
}

// An earlier job brings the maps that are not given again.
void road_prepare_ground(RoadWork *work) {
    const RoadInputs *inputs = work->inputs;
    Ground *ground = &work->ground;
    ground->size = road_world_size(work->params);
    ground->margin = edge_half_width(0, work->gauge);
    bool has_maps = inputs->existing.kind == EXISTING_MAPPED;
    for (MapKind kind = 0; kind < MAP_SITE; kind++) {
        const Raster *given = &inputs->maps[kind];
        ground->maps[kind] =
            import_map(work, kind, given->pixels ? given : &inputs->existing.city.ground.maps[kind]);
        has_maps |= given->pixels != NULL;
    }
    ground->water_pixel =
        ground->maps[MAP_WATER].pixels ? (float)(1 / ground->maps[MAP_WATER].columns_per_metre) : INFINITY;
    work->site = import_map(work, MAP_SITE, &inputs->maps[MAP_SITE]);
    work->has_landscape = !road_has_earlier_job(work) && road_has_landscape(work->params, has_maps);
    if (work->has_landscape)
        invent_landscape(work);
    if (ground->maps[MAP_WATER].pixels)
        ground->shore =
            road_measure_shore(work->context, ground, road_fine_map_shape(work->params), SHORE_FAR);
}

static void clear_places(RoadWork *work, const WoodsArgs *woods) {
    Context *context = work->context;
    const RoadParams *params = work->params;
    double count = MAX(work->place_count, 1), side = sqrt(params->world_width * params->world_height / count);
    ClearingArgs args = {
        .landscape = woods->landscape,
        .margin = work->ground.margin,
        .places = work->places,
        .tiles = raster_over(work->ground.size, NULL, (int32_t)CLAMP(params->world_width / side, 1, count),
                             (int32_t)CLAMP(params->world_height / side, 1, count)),
        .neighbours = CONTEXT_NEW(context, uint32_t, work->place_count),
        .woods = woods->target,
        .pixels = woods->pixels,
    };
    args.tile_firsts = context_alloc_filled(context, raster_pixel_count(&args.tiles), sizeof(uint32_t), 0xff);
    land_tile_places(context, work->place_count, &args);
    land_find_neighbours(context, work->place_count, &args);
    land_clear_strips(context, (size_t)work->place_count * STRIP_PARTS, &args);
}

void road_plant_woods(RoadWork *work) {
    if (!work->has_landscape)
        return;
    Context *context = work->context;
    WoodsArgs args = {road_plan_landscape(work->params), work->ground,
                      blank_raster(work, road_coarse_map_shape(work->params)),
                      blank_raster(work, road_fine_map_shape(work->params))};
    args.target.pixels = args.pixels = new_painted_map(context, &args.target);
    uint64_t mark = context_mark(context);
    args.coarse.pixels = args.woodiness = CONTEXT_NEW(context, float, raster_pixel_count(&args.coarse));
    args.bins = CONTEXT_NEW_ZEROED(context, uint32_t, WOODINESS_BINS);
    args.threshold = CONTEXT_NEW(context, float, 1);
    land_weigh_woods(context, raster_run_count(&args.coarse), &args);
    land_find_wood_threshold(context, 1, &args);
    land_cut_gaps(context, raster_run_count(&args.coarse), &args);
    land_draw_woods(context, raster_run_count(&args.target), &args);
    clear_places(work, &args);
    context_release(context, mark);
    road_clear_woods_for_people(work, args.target);
    add_map(work, MAP_BLOCKADES, args.target);
}

static Raster map_to_show(RoadWork *work, MapKind kind) {
    Raster map = work->shown[kind];
    if (!map.pixels)
        return work->ground.maps[kind];
    ShownMapArgs args = {work->graph.edges, map, new_painted_map(work->context, &map), kind == MAP_WATER};
    context_copy(work->context, args.pixels, map.pixels, raster_pixel_count(&map));
    land_uncover_roads(work->context, work->graph.edge_count, &args);
    context_free(work->context, map.pixels);
    map.pixels = args.pixels;
    return map;
}

void road_store_ground(RoadWork *work) {
    static const char *const names[] = {[MAP_POPULATION] = "population",
                                        [MAP_WATER] = "water",
                                        [MAP_BLOCKADES] = "blockades",
                                        [MAP_ELEVATION] = "elevation"};
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        Raster map = map_to_show(work, kind);
        if (!map.pixels)
            continue;
        // A copy, because on the CPU the map may be the caller's own memory.
        size_t bytes = raster_pixel_count(&map) * map_pixel_size(kind);
        void *copy = context_alloc_host(work->context, bytes, 1);
        context_download(work->context, copy, map.pixels, bytes);
        context_free(work->context, map.pixels);
        result_take(work->result, work->context, names[kind], kind == MAP_ELEVATION ? ARRAY_F32 : ARRAY_U8,
                    (size_t)map.height, (size_t)map.width, copy);
    }
}

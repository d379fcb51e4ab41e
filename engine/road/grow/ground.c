// Puts the maps on the back end, invents those that are missing, and stores the ground with the result.
#include "engine/road/grow/stages.h"

#include "kernels/road/landscape.h"
#include "kernels/road/shore_distance.h"

static size_t pixel_size(MapKind kind) {
    return kind == MAP_ELEVATION ? sizeof(float) : 1;
}

static size_t pixel_count(const Raster *raster) {
    return (size_t)raster->width * raster->height;
}

static Raster blank_raster(const RoadWork *work, GridShape shape) {
    return raster_over(work->ground.size, NULL, shape.columns, shape.rows);
}

static Landscape plan_landscape(const RoadParams *params, bool is_whole) {
    uint64_t seed = random_hash((uint64_t)params->seed, 12);
    Vec centre = vec((float)params->world_width / 2, (float)params->world_height / 2);
    Vec inland = vec_of_angle(MATH_TAU * random_unit(seed, 0));
    float depth = MIN(centre.x / MAX(fabsf(inland.x), 1e-3F), centre.y / MAX(fabsf(inland.y), 1e-3F));
    float radius = MAX(centre.x, centre.y) * 1.2F;
    return (Landscape){
        .seed = (uint32_t)seed,
        .centre = centre,
        .inland = inland,
        .coast = MAX(MAX(0.56F * depth, depth - 2500), 750),
        .river = (float)((random_unit(seed, 1) < 0.5 ? -1 : 1) * (650 + 500 * random_unit(seed, 2))),
        .town_radius = CLAMP(radius, 1500.0F, 2800.0F),
        // With the user's maps, put some people everywhere, so that no part of their world stays bare.
        .least_density = is_whole ? 0 : 0.2F,
    };
}

static void invent_map(RoadWork *work, const Landscape *landscape, MapKind kind, GridShape shape,
                       void (*kernel)(Context *, size_t, const InventArgs *)) {
    InventArgs args = {*landscape, work->ground, blank_raster(work, shape), NULL};
    args.pixels = context_alloc(work->context, pixel_count(&args.target), pixel_size(kind));
    kernel(work->context, raster_run_count(&args.target), &args);
    work->ground.maps[kind] = args.target;
    work->ground.maps[kind].pixels = args.pixels;
}

static void invent_maps(RoadWork *work, bool is_whole) {
    Landscape landscape = plan_landscape(work->params, is_whole);
    GridShape fine = road_fine_map_shape(work->params), coarse = road_coarse_map_shape(work->params);
    invent_map(work, &landscape, MAP_POPULATION, coarse, road_invent_population);
    if (!is_whole)
        return;
    invent_map(work, &landscape, MAP_WATER, fine, road_invent_water);
    invent_map(work, &landscape, MAP_ELEVATION, coarse, road_invent_elevation);
    invent_map(work, &landscape, MAP_BLOCKADES, fine, road_invent_woods);
    // Pictures draw water and woods with smooth outlines, which stray a little from the pixels that roads are
    // tested against. So roads keep a little further away.
    work->ground.margin += (float)(0.2 / work->ground.maps[MAP_WATER].columns_per_metre);
}

static void measure_shore(RoadWork *work) {
    Context *context = work->context;
    ShoreArgs args = {.water = work->ground.maps[MAP_WATER],
                      .shore = blank_raster(work, road_fine_map_shape(work->params))};
    size_t count = pixel_count(&args.shore);
    args.wet = args.distance = CONTEXT_NEW(context, uint8_t, count);
    args.along_row = CONTEXT_NEW(context, uint8_t, count);
    road_shore_sample(context, raster_run_count(&args.shore), &args);
    road_shore_rows(context, raster_run_count(&args.shore), &args);
    road_shore_columns(context, raster_run_count(&args.shore), &args);
    context_free(context, args.along_row);
    work->ground.shore = args.shore;
    work->ground.shore.pixels = args.distance;
}

void road_prepare_ground(RoadWork *work, const RoadInputs *inputs) {
    Ground *ground = &work->ground;
    ground->size = road_world_size(work->params);
    ground->margin = edge_half_width(0, work->rules.street_length);
    bool has_maps = false;
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        const Raster *map = &inputs->maps[kind];
        if (!map->pixels)
            continue;
        const void *pixels = context_import(work->context, map->pixels, pixel_count(map) * pixel_size(kind));
        ground->maps[kind] = raster_over(ground->size, pixels, map->width, map->height);
        has_maps = true;
    }
    if (!inputs->maps[MAP_POPULATION].pixels)
        invent_maps(work, !has_maps);
    if (ground->maps[MAP_WATER].pixels)
        measure_shore(work);
}

void road_store_ground(RoadWork *work) {
    static const char *const names[] = {[MAP_POPULATION] = "population",
                                        [MAP_WATER] = "water",
                                        [MAP_BLOCKADES] = "blockades",
                                        [MAP_ELEVATION] = "elevation"};
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        const Raster *map = &work->ground.maps[kind];
        if (!map->pixels)
            continue;
        // A copy, because on the CPU the map may be the caller's own memory.
        size_t bytes = pixel_count(map) * pixel_size(kind);
        void *copy = context_alloc_host(work->context, bytes, 1);
        context_download(work->context, copy, map->pixels, bytes);
        context_free(work->context, map->pixels);
        result_take(work->result, work->context, names[kind], kind == MAP_ELEVATION ? ARRAY_F32 : ARRAY_U8,
                    (size_t)map->height, (size_t)map->width, copy);
    }
}

// Shares the land among the places, invents the population if none is given, and counts each place's people.
#include "engine/road/land/plan.h"
#include "engine/road/land/territories.h"

#include "kernels/land/quantile.h"

static void claim_land(Context *context, PopulationArgs *args, Territories places) {
    if (!context_ok(context))
        return;
    uint32_t runs = 0;
    for (uint32_t place = 0; place < places.count; place++) {
        Box window = territory_window(&args->grid, &places.items[place]);
        places.items[place].first_run = runs;
        runs += window_runs_in_row(window) * (uint32_t)(window.north - window.south + 1);
    }
    args->territories = context_import(context, places.items, places.count * sizeof(Territory));
    args->place_count = places.count;
    context_fill(context, args->claims, 0xff, raster_pixel_count(&args->grid) * sizeof *args->claims);
    land_claim(context, runs, args);
    if (!args->invents)
        return;
    land_shun_slopes(context, raster_run_count(&args->grid), args);
    context_fill(context, args->bins, 0, (REMOTENESS_BINS + 1) * sizeof *args->bins);
    land_bin_claims(context, (raster_pixel_count(&args->grid) + args->stride - 1) / args->stride, args);
    land_find_limit(context, 1, args);
}

// Returns whether any place was dropped.
static bool drop_swallowed(Context *context, PopulationArgs *args, Territories *places) {
    args->is_swallowed = CONTEXT_NEW(context, uint8_t, places->count);
    land_find_swallowed(context, places->count, args);
    const uint8_t *is_swallowed = context_fetch(context, args->is_swallowed, places->count);
    if (!context_ok(context))
        return false;
    uint32_t before = places->count;
    places->count = 0;
    for (uint32_t place = 0; place < before; place++)
        if (!is_swallowed[place])
            places->items[places->count++] = places->items[place];
    return places->count < before;
}

static uint32_t *count_people(RoadWork *work, PopulationArgs *args) {
    Context *context = work->context;
    args->ground = work->ground;
    args->shades = CONTEXT_NEW_ZEROED(context, uint64_t, args->place_count);
    land_count_people(context, raster_run_count(&args->grid), args);
    const uint64_t *shades = context_fetch(context, args->shades, args->place_count * sizeof *shades);
    context_free(context, args->claims);
    uint32_t *people = CONTEXT_NEW_HOST(context, uint32_t, args->place_count);
    if (!context_ok(context))
        return NULL;
    double per_shade =
        PEOPLE_PER_SQUARE_METRE / 255 / (args->grid.columns_per_metre * args->grid.rows_per_metre);
    for (uint32_t place = 0; place < args->place_count; place++)
        people[place] = (uint32_t)CLAMP((double)shades[place] * per_shade + 0.5, 1.0, (double)UINT32_MAX);
    return people;
}

uint32_t *road_populate(RoadWork *work, Territories *places) {
    Context *context = work->context;
    GridShape shape = road_coarse_map_shape(work->params);
    bool invents = !work->ground.maps[MAP_POPULATION].pixels;
    uint8_t *pixels = invents ? CONTEXT_NEW(context, uint8_t, grid_shape_cells(shape)) : NULL;
    PopulationArgs args = {
        .ground = work->ground,
        .seed = (uint32_t)work->rules.seed,
        .max_grade = work->rules.max_grade,
        .invents = invents,
        .grid = raster_over(work->ground.size, pixels, shape.columns, shape.rows),
        .claims = CONTEXT_NEW(context, uint32_t, grid_shape_cells(shape)),
        .stride = quantile_stride(grid_shape_cells(shape)),
        .bins = CONTEXT_NEW(context, uint32_t, REMOTENESS_BINS + 1),
        .share = (float)road_urban_share(work->params),
        .limit = CONTEXT_NEW(context, uint32_t, 1),
        .pixels = pixels,
    };
    claim_land(context, &args, *places);
    if (args.invents) {
        if (!work->places_are_given && drop_swallowed(context, &args, places))
            claim_land(context, &args, *places);
        land_invent_people(context, raster_run_count(&args.grid), &args);
        work->ground.maps[MAP_POPULATION] = args.grid;
    }
    return count_people(work, &args);
}

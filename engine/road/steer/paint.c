// Paints the edits. They come after everything is invented, so that a stroke changes only what it covers.
//
// Invented maps are too coarse for a small stroke, so their pixels are cut up first. Growth gets a map that
// is solid exactly where the unpainted one was, so roads far from a stroke cannot tell that there is one. The
// result gets a smooth map, as pictures would have drawn the unpainted one.
#include "engine/road/steer/steering.h"

#include "engine/road/land/shore.h"
#include "kernels/steer/paint.h"

#define POPULATION_PIXEL 25.0 // metres

static bool is_painted(const RoadWork *work, MapKind kind) {
    for (size_t i = 0; i < work->inputs->dab_count; i++)
        if (work->inputs->dabs[i].map == kind)
            return true;
    return false;
}

Raster road_refine_map(RoadWork *work, Raster map, double pixel, bool is_smooth) {
    if (!map.pixels) {
        GridShape shape = road_fine_map_shape(work->params);
        map = raster_over(work->ground.size, NULL, shape.columns, shape.rows);
    }
    double across = 1 / (pixel * map.columns_per_metre), up = 1 / (pixel * map.rows_per_metre);
    double shrinking =
        MIN(sqrt(MOST_REFINED_PIXELS / (MAX(across, 1) * MAX(up, 1) * (double)raster_pixel_count(&map))), 1);
    RefineArgs args = {map,
                       raster_over(work->ground.size, NULL, map.width * (int32_t)MAX(across * shrinking, 1),
                                   map.height * (int32_t)MAX(up * shrinking, 1)),
                       .is_smooth = is_smooth};
    args.target.pixels = args.pixels = CONTEXT_NEW(work->context, uint8_t, raster_pixel_count(&args.target));
    if (map.pixels && raster_pixel_count(&map) == raster_pixel_count(&args.target))
        context_copy(work->context, args.pixels, map.pixels, raster_pixel_count(&map));
    else
        steer_refine(work->context, raster_pixel_count(&args.target), &args);
    return args.target;
}

static Raster paint(RoadWork *work, Raster target, MapKind kind, Brush brush, float spread) {
    size_t count = work->inputs->dab_count;
    const Dab *dabs = context_import(work->context, work->inputs->dabs, count * sizeof(Dab));
    steer_paint(work->context, (size_t)target.height,
                &(PaintArgs){target, (uint8_t *)target.pixels, dabs, (uint32_t)count, kind, brush, spread});
    context_free(work->context, dabs);
    return target;
}

static Raster new_solid(RoadWork *work, Raster unpainted, Raster painted) {
    RefineArgs args = {unpainted, painted, CONTEXT_NEW(work->context, uint8_t, raster_pixel_count(&painted))};
    steer_keep_new_solid(work->context, raster_pixel_count(&painted), &args);
    painted.pixels = args.pixels;
    return painted;
}

// Returns the pixels that have become solid, if an earlier job's roads may lie on them.
static Raster paint_solid_map(RoadWork *work, MapKind kind) {
    if (!is_painted(work, kind))
        return (Raster){0};
    Raster unpainted = work->ground.maps[kind],
           shown = work->shown[kind].pixels ? work->shown[kind] : unpainted;
    work->shown[kind] = paint(work, road_refine_map(work, shown, PAINTED_PIXEL, true), kind, BRUSH_RAMP, 0);
    work->ground.maps[kind] =
        paint(work, road_refine_map(work, unpainted, PAINTED_PIXEL, false), kind, BRUSH_CAUTIOUS, 0);
    return road_has_earlier_job(work) ? new_solid(work, unpainted, work->ground.maps[kind]) : (Raster){0};
}

void road_paint_ground(RoadWork *work) {
    Ground *ground = &work->ground;
    work->obstacles = (Obstacles){paint_solid_map(work, MAP_WATER), paint_solid_map(work, MAP_BLOCKADES)};
    if (is_painted(work, MAP_WATER)) {
        context_free(work->context, ground->shore.pixels);
        ground->shore =
            road_measure_shore(work->context, ground, road_fine_map_shape(work->params), SHORE_FAR);
    }
    if (is_painted(work, MAP_POPULATION)) {
        Raster refined = road_refine_map(work, ground->maps[MAP_POPULATION], POPULATION_PIXEL, false);
        ground->maps[MAP_POPULATION] = paint(work, refined, MAP_POPULATION, BRUSH_FLAT, 0);
    }
}

void road_clear_woods_for_people(RoadWork *work, Raster woods) {
    if (is_painted(work, MAP_POPULATION))
        paint(work, woods, MAP_POPULATION, BRUSH_CLEARING, 0);
}

Raster road_area_of_edits(RoadWork *work, double pixel, float spread) {
    return paint(work, road_refine_map(work, (Raster){0}, pixel, false), MAP_SITE, BRUSH_AREA, spread);
}

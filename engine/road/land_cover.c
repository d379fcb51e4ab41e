#include "engine/road/land_cover.h"

#include "engine/draw/contour.h"
#include "kernels/road_map/cover.h"

#define SAMPLES_PER_PIXEL 2 // so that a wall one pixel thick is seen
#define MOST_STEPS 3072     // along a side
#define LEAST_STEP 1.0      // metres
#define BYTES_PER_SAMPLE 12 // its value, its ring, and its share of the outlines
#define LEAST_MEMORY ((size_t)8 << 20)

static int steps_along(double metres, int32_t pixels) {
    return math_round(CLAMP(MIN(SAMPLES_PER_PIXEL * pixels, metres / LEAST_STEP), 1.0, (double)MOST_STEPS));
}

// From edge to edge of the world, and as fine as the finest map.
static SampleGrid grid_over(const City *city) {
    int32_t width = 0, height = 0;
    for (MapKind kind = MAP_POPULATION; kind <= MAP_BLOCKADES; kind++) {
        width = MAX(width, city->ground.maps[kind].width);
        height = MAX(height, city->ground.maps[kind].height);
    }
    int across = steps_along(city->width, width), up = steps_along(city->height, height);
    return (SampleGrid){NULL, across + 1, up + 1, 0, 0, city->width / across, city->height / up};
}

static void trace_cover(Context *context, const City *city, Cover cover, uint8_t tag,
                        ContourPolygons *polygons) {
    CoverArgs args = {city->ground, cover, grid_over(city)};
    args.field.values = args.values = CONTEXT_NEW(context, float, samples_in(args.field));
    cover_sample(context, samples_in(args.field), &args);
    contour_add_polygons(context, &args.field, 0, 0, tag, polygons);
    context_free(context, args.values);
}

Shapes city_trace_water(Context *context, const City *city) {
    ContourPolygons polygons = {0};
    trace_cover(context, city, COVER_WATER, 0, &polygons);
    return contour_polygon_shapes(&polygons);
}

Shapes city_trace_land(Context *context, const City *city) {
    ContourPolygons polygons = {0};
    trace_cover(context, city, COVER_FIELDS, USE_FARMLAND, &polygons);
    trace_cover(context, city, COVER_TOWN, USE_RESIDENTIAL, &polygons);
    trace_cover(context, city, COVER_WOODS, USE_FOREST, &polygons);
    return contour_polygon_shapes(&polygons);
}

size_t city_tracing_memory(const City *city) {
    return BYTES_PER_SAMPLE * samples_in(grid_over(city)) + LEAST_MEMORY;
}

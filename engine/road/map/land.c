#include "engine/road/map/land.h"

#include "engine/road/map/areas.h"
#include "kernels/road_map/country.h"
#include "kernels/road_map/map.h"

#define MAX_FIELD_SIDE 2048
#define SHORE_PIXELS 1.5  // the least distance between samples of the water and the blockades
#define SLOPE_PIXELS 3.0  // and between those of the elevation and the population
#define COARSEST_FACTOR 4 // the greatest distance, over the least
#define POPULATION_SHADES 8
#define MOST_CONTOUR_LINES 14

// A grid over the part of a map that is in view, as fine as the map or the picture allows. It may be empty.
static SampleGrid grid_in_view(const City *city, MapKind kind, const Viewport *view) {
    const Raster *map = &city->ground.maps[kind];
    double west = MAX(view->left, 0), east = MIN(view->left + view->width * view->pixel, city->width);
    double south = MAX(view->top - view->height * view->pixel, 0), north = MIN(view->top, city->height);
    if (!map->pixels || west >= east || south >= north)
        return (SampleGrid){0};
    double finest = (kind == MAP_WATER || kind == MAP_BLOCKADES ? SHORE_PIXELS : SLOPE_PIXELS) * view->pixel;
    double columns = (east - west) / CLAMP(0.5 / map->columns_per_metre, finest, COARSEST_FACTOR * finest);
    double rows = (north - south) / CLAMP(0.5 / map->rows_per_metre, finest, COARSEST_FACTOR * finest);
    SampleGrid field = {NULL, 2 + (int)MIN(columns, MAX_FIELD_SIDE), 2 + (int)MIN(rows, MAX_FIELD_SIDE), west,
                        south};
    field.step_x = (east - west) / (field.columns - 1);
    field.step_y = (north - south) / (field.rows - 1);
    return field;
}

size_t city_land_samples(const City *city, MapKind kind, const Viewport *viewport) {
    return samples_in(grid_in_view(city, kind, viewport));
}

static SampleGrid sample_map(Context *context, const City *city, MapKind kind, const Viewport *viewport) {
    MapSampleArgs args = {city->ground.maps[kind], kind == MAP_ELEVATION, grid_in_view(city, kind, viewport)};
    if (samples_in(args.field) == 0)
        return args.field;
    args.keeps_rivers = kind == MAP_WATER && args.field.step_x * args.map.columns_per_metre > 1;
    args.values = CONTEXT_NEW(context, float, samples_in(args.field));
    uint64_t mark = context_mark(context);
    size_t bytes = raster_pixel_count(&args.map) * map_pixel_size(kind);
    args.map.pixels = context_import(context, args.map.pixels, bytes);
    map_sample(context, samples_in(args.field), &args);
    context_release(context, mark);
    args.field.values = args.values;
    return args.field;
}

// Finds whole numbers just below and just above all the samples, times `scale`.
static void find_range(Context *context, SampleGrid field, float scale, int32_t range[2]) {
    const int32_t empty[] = {INT32_MAX, INT32_MIN};
    MapRangeArgs args = {field, scale, CONTEXT_NEW(context, int32_t, COUNT_OF(empty))};
    context_upload(context, args.range, empty, sizeof empty);
    map_find_range(context, (samples_in(field) + MAP_RANGE_RUN - 1) / MAP_RANGE_RUN, &args);
    context_download(context, range, args.range, sizeof empty);
    context_free(context, args.range);
}

// Contour lines at a round interval.
static Contours terrain_contours(Context *context, SampleGrid field) {
    int32_t range[2];
    find_range(context, field, 1, range);
    double low = range[0], high = range[1], interval = map_contour_interval(high - low, MOST_CONTOUR_LINES);
    int first = math_floor(low / interval) + 1, end = -math_floor(-high / interval);
    return (Contours){field, MAX(end - first, 0), (float)(first * interval), (float)interval};
}

Layer city_land_layer(Context *context, const City *city, MapKind kind, const Viewport *viewport) {
    const float population_step = 256.0F / POPULATION_SHADES;
    SampleGrid field = sample_map(context, city, kind, viewport);
    Layer layer = {.kind = SHAPE_CONTOUR, .contours = {field, 1, GROUND_SOLID - 0.5F}};
    if (kind == MAP_ELEVATION) {
        layer.style =
            (LayerStyle){"terrain", .stroke = MAP_CONTOUR_COLOR, .width = MAP_FINE_LINE * viewport->pixel};
        layer.contours =
            viewport->pixel <= MAP_LAST_CONTOUR_PIXEL ? terrain_contours(context, field) : (Contours){field};
    } else if (kind == MAP_POPULATION) {
        layer.style = (LayerStyle){"population", .fill = 0xd6452422};
        layer.contours = (Contours){field, POPULATION_SHADES, population_step / 2, population_step};
    } else if (kind == MAP_WATER) {
        layer.style = (LayerStyle){"water", .fill = MAP_WATER_COLOR};
    } else {
        layer.style = (LayerStyle){"blockades", .fill = map_wood_color(viewport->pixel)};
    }
    if (!field.values)
        layer.contours.level_count = 0;
    return layer;
}

Layer city_built_up_layer(Context *context, const City *city, const Viewport *viewport) {
    SampleGrid field = sample_map(context, city, MAP_POPULATION, viewport);
    return (Layer){
        {"built-up"}, SHAPE_CONTOUR, .contours = {field, field.values != NULL, UINT8_MAX * BUILT_UP_DENSITY}};
}

Layer city_relief_layer(Context *context, const City *city, const Layer *terrain, double pixel) {
    ShadeArgs args = {terrain->contours.field};
    Layer layer = {{"relief", .fill = map_relief_color(pixel)}, SHAPE_CONTOUR, .contours = {args.heights}};
    if (!args.heights.values || color_channel(layer.style.fill, 3) == 0)
        return layer;
    double map_pixel = 1 / city->ground.maps[MAP_ELEVATION].columns_per_metre;
    args.reach = math_round(CLAMP(map_pixel / args.heights.step_x, 1.0, (double)MAX_FIELD_SIDE));
    layer.contours.field.values = args.shades = CONTEXT_NEW(context, float, samples_in(args.heights));
    country_shade_hills(context, samples_in(args.heights), &args);
    float step = map_relief_step(2 * args.reach * args.heights.step_x);
    int32_t range[2];
    find_range(context, layer.contours.field, 1 / step, range);
    layer.contours = (Contours){layer.contours.field, CLAMP(range[1] - 1, 0, MAP_RELIEF_SHADES), step, step};
    return layer;
}

// Maps given as shapes. They are walked once to check them and find their bounds, and again to draw them.
#include "api/types/road/maps/map_polygons.h"

#include "api/request/faults.h"
#include "api/types/input_fault.h"
#include "api/types/road/maps/map_keys.h"
#include "api/types/road/maps/shape_walk.h"

#define MAX_SIDE 4096
#define USUAL_SIDE 2000
#define FINEST_PIXEL 0.5         // metres
#define COARSEST_USUAL_PIXEL 2.5 // metres; coarser only where MAX_SIDE demands it
#define HALF_DIAGONAL 0.71       // of a pixel: a line of this radius has no gap between its pixels
#define SPECK_SHARE 0.01         // of the world's width
#define PROPERTIES_MEMORY ((size_t)1 << 20)
#define LIST_SIZE 300

bool road_polygons_are_in(const Input *input) {
    if (input->kind != INPUT_BYTES)
        return input->kind == INPUT_INLINE;
    JsonScan scan = json_scan_open(input->bytes, input->size);
    return json_scan_peek(&scan) == '{' || shape_format_of(input->bytes, input->size) != SHAPES_NONE;
}

// Returns whether the keys beside the reference make sense together.
static bool check_keys(const ShapeWalk *walk, Faults *faults) {
    static const char *const keys[] = {"layer", "field", "width"};
    size_t earlier = faults->count;
    for (size_t i = 0; walk->is_plain && i < COUNT_OF(keys); i++)
        if (road_key_beside(walk->input, keys[i]))
            map_keys_refuse(
                faults, walk->kind, keys[i],
                "does not apply to {\"polygons\": ...}, which has no layers, properties or lines");
    if (road_key_beside(walk->input, "range") && !road_key_beside(walk->input, "field"))
        map_keys_refuse(faults, walk->kind, "range",
                        "applies to shapes only with \"field\", which gives them values");
    if (walk->values.field && walk->kind == MAP_ELEVATION)
        map_keys_refuse(
            faults, walk->kind, "field",
            "would make terraces with cliffs between them; make a raster of the heights, as gdal_grid does");
    return faults->count == earlier;
}

static void check_shapes(const ShapeWalk *walk) {
    const ShapePen *pen = &walk->pen;
    const ShapeValues *values = &walk->values;
    char list[LIST_SIZE];
    shape_values_list(values, list, sizeof list);
    if (values->field && values->valued == 0 && (values->unvalued > 0 || pen->positions > 0))
        context_fail(pen->context, STATUS_INVALID, "has no feature with a number in \"%.60s\"%s",
                     values->field, list);
    if (pen->polygons + pen->lines == 0 && pen->others > 0)
        context_fail(pen->context, STATUS_INVALID,
                     "has no polygons: points cover no ground, and lines do only with a \"width\"");
    shape_walk_check_degrees(walk, "{\"polygons\": ...}");
}

// An OpenStreetMap extract says what it was cut to, which saves reading it. Otherwise its nodes tell.
static Bounds find_bounds(ShapeWalk *walk) {
    double stated[4];
    if (shapes_stated_bounds(&walk->file, stated) && !walk->values.field)
        return (Bounds){stated[0], stated[1], stated[2], stated[3]};
    walk->pen.measures_all = shape_walk_goes_by_tags(walk);
    if (shape_walk_run(walk))
        check_shapes(walk);
    return shape_pen_bounds(&walk->pen);
}

MapHeader road_polygons_header(const Input *input, MapKind kind, Faults *faults) {
    MapHeader header = {0};
    Context context;
    context_open(&context, backend_cpu(), 1);
    ShapeWalk walk = shape_walk_of(&context, input, kind);
    walk.only_measures = true;
    if (shape_walk_open(&walk) && check_keys(&walk, faults)) {
        header.bounds = find_bounds(&walk);
        header.is_placed = context_ok(&context) && !walk.is_plain && bounds_are_on_earth(&header.bounds);
    }
    if (!context_ok(&context))
        faults_add(faults, road_map_name(kind), "%s", context.message);
    shape_walk_close(&walk);
    context_close(&context);
    return header;
}

// Pixels are fine enough to be well inside the margin that roads keep, where the world's size allows.
PolygonMapSize road_polygons_size(const RoadParams *road) {
    double longer = MAX(road->world_width, road->world_height);
    double pixel = MAX(CLAMP(longer / USUAL_SIDE, FINEST_PIXEL, COARSEST_USUAL_PIXEL), longer / MAX_SIDE);
    return (PolygonMapSize){(int)ceil(road->world_width / pixel), (int)ceil(road->world_height / pixel)};
}

size_t road_polygons_reading_memory(const Input *input) {
    bool is_json = input->kind != INPUT_BYTES || shape_format_of(input->bytes, input->size) == SHAPES_NONE;
    return PROPERTIES_MEMORY + (is_json ? 0 : shapes_survey(input->bytes, input->size).memory);
}

// Without a `range`, the greatest value is white, which takes a walk of its own to find.
static void find_white(ShapeWalk *walk) {
    ShapeWalk trial = *walk;
    shape_walk_run(&trial);
    walk->values.white = trial.values.greatest;
}

// A line that stops roads takes in the pixels that it touches, as the outline of a polygon does. The
// white of a site takes none that it only touches.
static void draw_shapes(ShapeWalk *walk, const RoadRequest *request, PolygonMap *map) {
    ShapePen *pen = &walk->pen;
    if (walk->values.field && !road_key_beside(walk->input, "range"))
        find_white(walk);
    pen->map = map;
    pen->frame = (Bounds){0, 0, request->road.world_width, request->road.world_height};
    if (pen->is_on_earth)
        road_bounds(request, &pen->frame);
    pen->line_radius = pen->line_width / 2 * map->width / request->road.world_width;
    if (walk->marks_outline)
        pen->line_radius = MAX(pen->line_radius + 0.5, HALF_DIAGONAL);
    if (pen->outlines)
        pen->line_radius =
            MAX(pen->line_radius + (map_keys_of(walk->input).inverts ? HALF_DIAGONAL : -HALF_DIAGONAL), 0.0);
    if (context_ok(pen->context))
        shape_walk_run(walk);
}

static void warn_of_place(const ShapeWalk *walk) {
    const ShapePen *pen = &walk->pen;
    const char *name = road_map_name(walk->kind);
    if (pen->polygons + pen->lines == 0)
        return;
    double span = MAX(pen->seen.east - pen->seen.west, pen->seen.north - pen->seen.south);
    if (walk->is_plain && shape_pen_fits_degrees(pen) &&
        span < MIN(WIDEST_DEGREES, SPECK_SHARE * pen->frame.east))
        context_warn_each(pen->context, "degrees_as_metres",
                          "%s spans only %.3g m, since {\"polygons\": ...} is in metres; give longitudes and "
                          "latitudes as GeoJSON",
                          name, span);
    else if (shape_pen_misses_frame(pen))
        context_warn_each(pen->context, "map_outside_bounds", "%s lies wholly outside the world's bounds",
                          name);
    shape_walk_warn_of_system(walk, name);
}

static void warn_of_what_is_left_out(const ShapeWalk *walk) {
    const ShapePen *pen = &walk->pen;
    const char *name = road_map_name(walk->kind), *unread = shape_values_unread(&walk->values);
    if (pen->others > 0)
        context_warn_each(pen->context, "geometries_ignored",
                          "%s has %zu %s, which cover no ground and were left out%s", name, pen->others,
                          pen->line_width > 0 ? "points" : "points or lines",
                          pen->line_width > 0 ? "" : "; \"width\" draws lines");
    if (walk->values.unvalued > 0 && !shape_format_is_osm(walk->file.format))
        context_warn_each(pen->context, "values_missing",
                          "%s has %zu features with no number in \"%.60s\", which were left out", name,
                          walk->values.unvalued, walk->values.field);
    if (unread && !walk->values.field)
        context_warn_each(pen->context, "values_ignored",
                          "%s has values, but all its shapes were drawn white; \"field\": \"%s\" reads them",
                          name, unread);
    if (walk->has_coast && walk->kind == MAP_WATER)
        context_warn_each(
            pen->context, "coastline_ignored",
            "%s has a coastline, but OpenStreetMap has no polygon for the sea, which was left as "
            "land; give water polygons instead",
            name);
}

ShapeMap road_polygons_load(Context *context, const RoadRequest *request, MapKind kind, bool marks_outline) {
    PolygonMapSize size = road_polygons_size(&request->road);
    PolygonMap map, outlines = {0};
    if (!polygon_map_open(&map, context, size.width, size.height, marks_outline) ||
        (kind == MAP_SITE && !polygon_map_open(&outlines, context, size.width, size.height, true)))
        return (ShapeMap){0};
    uint64_t mark = context_mark(context);
    ShapeWalk walk = shape_walk_of(context, &request->maps[kind], kind);
    walk.marks_outline = marks_outline;
    walk.pen.outlines = kind == MAP_SITE ? &outlines : NULL;
    walk.samples_values = kind == MAP_POPULATION;
    if (shape_walk_open(&walk))
        draw_shapes(&walk, request, &map);
    warn_of_place(&walk);
    warn_of_what_is_left_out(&walk);
    shape_walk_close(&walk);
    context_release(context, mark);
    context_free(context, map.crossings);
    context_free(context, outlines.crossings);
    input_name_fault(context, road_map_name(kind));
    return (ShapeMap){{.pixels = map.pixels, .width = map.width, .height = map.height},
                      outlines,
                      walk.pen.polygons + walk.pen.lines};
}

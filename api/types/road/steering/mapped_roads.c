#include "api/types/road/steering/mapped_roads.h"

#include "api/types/road/maps/shape_walk.h"
#include "api/types/road/steering/road_tags.h"

#define FULL_TURN 360.0
#define HALF_TURN 180.0
#define LEAST_OWN_WORLD 200.0 // metres across, so that one straight road has a world too

typedef struct {
    ShapeWalk walk; // whose pen projects and measures the roads
    const char *tags[16];
    RoadLayer *layer; // NULL if they are only measured
    Bounds world;

    bool is_road; // the feature that it is in
    size_t path_length;
    double last[2]; // in degrees, turned towards the world

    size_t classed, left_out;          // features with a class; lines that are no roads
    char left_out_class[EXCERPT_SIZE]; // that of the last feature that had one and was no road
} RoadReader;

static bool is_osm(const RoadReader *reader) {
    return shape_format_is_osm(reader->walk.file.format);
}

static bool begin_feature(void *state, ShapeProperties properties) {
    RoadReader *reader = state;
    const ShapeProperty *class_tag = road_tags_find_class(properties, reader->walk.values.field);
    LineTraits line;
    reader->classed += class_tag != NULL;
    reader->is_road = road_tags_read(properties, class_tag, is_osm(reader), &line);
    if (reader->is_road && reader->layer)
        road_layer_begin(reader->layer, line);
    if (!reader->is_road && class_tag && class_tag->text)
        slice_excerpt(slice_of(class_tag->text), reader->left_out_class);
    return true;
}

static bool begin_shape(void *state, GeometryKind kind) {
    RoadReader *reader = state;
    bool is_taken = kind == GEOMETRY_LINE && reader->is_road;
    reader->left_out += kind == GEOMETRY_LINE && !is_taken;
    reader->walk.pen.others += !is_taken;
    reader->path_length = 0;
    return is_taken;
}

static void to_metres(const RoadReader *reader, const double degrees[2], double metres[2]) {
    const Bounds *world = &reader->world;
    const RoadParams *params = reader->layer->params;
    metres[0] = (degrees[0] - world->west) / (world->east - world->west) * params->world_width;
    metres[1] = (degrees[1] - world->south) / (world->north - world->south) * params->world_height;
}

// Longitudes are taken within half a turn of the world's middle. So a line that jumps by more than that lies
// on the far side of the Earth.
static void lay_to(RoadReader *reader, const double degrees[2]) {
    double middle = (reader->world.west + reader->world.east) / 2;
    double point[] = {degrees[0] + FULL_TURN * floor((middle - degrees[0]) / FULL_TURN + 0.5), degrees[1]};
    if (reader->path_length > 0 && fabs(point[0] - reader->last[0]) < HALF_TURN) {
        double from[2], to[2];
        to_metres(reader, reader->last, from);
        to_metres(reader, point, to);
        if (isfinite(to[0] - from[0]) && isfinite(to[1] - from[1]))
            road_layer_add(reader->layer, from, to);
    }
    memcpy(reader->last, point, sizeof point);
}

static bool add_position(void *state, const double position[3]) {
    RoadReader *reader = state;
    ShapePen *pen = &reader->walk.pen;
    if (!shape_pen_add(pen, position))
        return false;
    if (reader->layer)
        lay_to(reader, pen->last);
    pen->lines += ++reader->path_length == 2;
    return pen->context->status == STATUS_OK;
}

static bool open_reader(RoadReader *reader, Context *context, const Input *input) {
    ShapeWalk walk = shape_walk_of(context, input, MAP_COUNT);
    *reader = (RoadReader){walk, {ROAD_TAG_KEYS, walk.values.field}};
    reader->walk.line_tags = reader->tags;
    return shape_walk_open(&reader->walk);
}

static void check_roads(const RoadReader *reader) {
    const ShapeWalk *walk = &reader->walk;
    Context *context = walk->pen.context;
    if (walk->values.field && reader->classed == 0 && walk->pen.lines + reader->left_out > 0)
        context_fail(context, STATUS_INVALID, "has no feature with a class in \"%.60s\"", walk->values.field);
    else if (walk->pen.lines == 0 && reader->left_out > 0)
        context_fail(
            context, STATUS_INVALID,
            "has no drivable road among its %zu lines: %s must be motorway, trunk, primary, secondary, "
            "tertiary, unclassified or residential%s%s%s%s",
            reader->left_out, is_osm(reader) ? "the tag highway" : "a class",
            reader->left_out_class[0] ? ", and not \"" : "", reader->left_out_class,
            reader->left_out_class[0] ? "\"" : "",
            is_osm(reader) ? "" : "; \"field\" names the property that holds it");
    else if (walk->pen.lines == 0)
        context_fail(context, STATUS_INVALID, "has no lines%s",
                     walk->pen.others > 0 ? ", but only points or polygons" : "");
    else
        shape_walk_check_degrees(walk, "{\"lines\": ...}");
}

static bool read_roads(RoadReader *reader) {
    begin_feature(reader, (ShapeProperties){0}); // for a bare geometry of GeoJSON, which is in no feature
    if (shape_walk_visit(&reader->walk, &(ShapeVisitor){reader, begin_feature, begin_shape, add_position}))
        check_roads(reader);
    return context_ok(reader->walk.pen.context);
}

static Bounds with_room(Bounds box) {
    double degree[2];
    road_degree_lengths((box.south + box.north) / 2, degree);
    double across = MAX(LEAST_OWN_WORLD / degree[0] - (box.east - box.west), 0.0) / 2,
           along = MAX(LEAST_OWN_WORLD / degree[1] - (box.north - box.south), 0.0) / 2;
    return (Bounds){box.west - across, box.south - along, box.east + across, box.north + along};
}

MapHeader mapped_roads_header(Context *context, const Input *input) {
    RoadReader reader;
    MapHeader header = {0};
    double stated[4];
    if (open_reader(&reader, context, input)) {
        if (shapes_stated_bounds(&reader.walk.file, stated))
            header.bounds = (Bounds){stated[0], stated[1], stated[2], stated[3]};
        if (!bounds_are_on_earth(&header.bounds) && read_roads(&reader))
            header.bounds = with_room(shape_pen_bounds(&reader.walk.pen));
    }
    header.is_placed = context_ok(context) && bounds_are_on_earth(&header.bounds);
    shape_walk_close(&reader.walk);
    return header;
}

static void warn_of_reading(const RoadReader *reader) {
    Context *context = reader->walk.pen.context;
    shape_walk_warn_of_system(&reader->walk, "existing_roads");
    if (reader->left_out > 0 && !is_osm(reader))
        context_warn(context, "lines_left_out",
                     "existing_roads has %zu lines that are no drivable roads, which were left out",
                     reader->left_out);
}

void mapped_roads_lay(RoadLayer *layer, const RoadRequest *request) {
    RoadReader reader;
    if (open_reader(&reader, layer->list.context, &request->existing_roads)) {
        reader.layer = layer;
        road_bounds(request, &reader.world);
        if (read_roads(&reader)) {
            road_layer_check(layer, shape_pen_bounds(&reader.walk.pen), reader.world, "degrees");
            warn_of_reading(&reader);
        }
    }
    shape_walk_close(&reader.walk);
}

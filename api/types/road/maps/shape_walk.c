#include "api/types/road/maps/shape_walk.h"

#include "api/formats/foreign.h"
#include "api/formats/vector/geojson_shapes.h"
#include "api/io/json.h"
#include "api/types/road/maps/shape_tags.h"

#include <stdlib.h>

#define KEY_SIZE 16
#define DESCRIPTION_SIZE 200

#define walk_fail(walk, ...) context_fail((walk)->pen.context, STATUS_INVALID, __VA_ARGS__)

ShapeWalk shape_walk_of(Context *context, const Input *input, MapKind kind) {
    const json_t *range = road_key_beside(input, "range");
    ShapeWalk walk = {input,
                      kind,
                      json_string_value(road_key_beside(input, "layer")),
                      shape_pen_open(context),
                      {json_string_value(road_key_beside(input, "field"))}};
    walk.pen.line_width = json_number_value(road_key_beside(input, "width"));
    walk.values.black = json_number_value(json_array_get(range, 0));
    walk.values.white = json_number_value(json_array_get(range, 1));
    return walk;
}

bool shape_walk_goes_by_tags(const ShapeWalk *walk) {
    return shape_format_is_osm(walk->file.format) && !walk->layer && !walk->values.field && !walk->line_tags;
}

static bool reads_properties(const ShapeWalk *walk) {
    return walk->values.field || walk->line_tags || walk->samples_values || shape_walk_goes_by_tags(walk);
}

static bool begin_feature(void *state, ShapeProperties properties) {
    ShapeWalk *walk = state;
    uint8_t tone = UINT8_MAX;
    if (shape_walk_goes_by_tags(walk)) {
        walk->has_coast |= shape_tags_are_coast(properties);
        return walk->only_measures || shape_tags_take(walk->kind, properties);
    }
    bool has_value = shape_values_take(&walk->values, properties, &tone);
    if (walk->pen.map) {
        walk->pen.map->tone = tone;
        walk->pen.map->marks_outline = walk->marks_outline && tone > UINT8_MAX / 2;
    }
    return has_value;
}

static bool begin_shape(void *walk, GeometryKind kind) {
    return shape_pen_begin(&((ShapeWalk *)walk)->pen, kind);
}

static bool add_position(void *walk, const double position[3]) {
    return shape_pen_add(&((ShapeWalk *)walk)->pen, position);
}

static void end_path(void *walk) {
    shape_pen_end_path(&((ShapeWalk *)walk)->pen);
}

static void end_shape(void *walk) {
    shape_pen_end(&((ShapeWalk *)walk)->pen);
}

static bool open_file(ShapeWalk *walk) {
    const char *tags[] = {SHAPE_TAG_KEYS, walk->values.field, NULL};
    ShapeQuery query = {walk->input->bytes,
                        walk->input->size,
                        walk->layer,
                        reads_properties(walk),
                        walk->line_tags ? walk->line_tags : tags,
                        .wants_nodes = walk->only_measures && shape_walk_goes_by_tags(walk),
                        .wants_lines = walk->line_tags != NULL};
    if (shape_walk_goes_by_tags(walk) && !shape_tags_have_rule(walk->kind))
        return walk_fail(walk, "is an OpenStreetMap file, whose tags mark only water, blockades and "
                               "population; pick its shapes with \"layer\" or \"field\"");
    if (!shapes_open(&walk->file, walk->pen.context, &query))
        return false;
    if (walk->file.system && !(walk->pen.projection = projection_of_wkt(walk->file.system)))
        return walk_fail(walk,
                         "has a coordinate system that cannot be placed on Earth; convert it to EPSG:4326");
    return true;
}

static bool open_json(ShapeWalk *walk) {
    const Input *input = walk->input;
    char *text = walk->inline_text = input->kind == INPUT_INLINE ? json_text(input->value) : NULL;
    walk->json = text ? json_scan_open(text, strlen(text)) : json_scan_open(input->bytes, input->size);
    walk->is_plain = json_scan_has_member(walk->json, "polygons");
    char crs[GEOJSON_CRS_SIZE] = "";
    if (!walk->is_plain)
        geojson_find_crs(walk->json, crs);
    if (crs[0] && !(walk->pen.projection = projection_named(crs)))
        return walk_fail(
            walk, "is GeoJSON whose \"crs\" is no coordinate system that can be used, such as EPSG:3857");
    return true;
}

bool shape_walk_open(ShapeWalk *walk) {
    const Input *input = walk->input;
    walk->file.format = input->kind == INPUT_BYTES ? shape_format_of(input->bytes, input->size) : SHAPES_NONE;
    bool is_open = walk->file.format == SHAPES_NONE ? open_json(walk) : open_file(walk);
    walk->pen.is_on_earth = !walk->is_plain;
    return is_open;
}

void shape_walk_close(ShapeWalk *walk) {
    projection_close(walk->pen.projection);
    shapes_close(&walk->file);
    free(walk->inline_text);
}

// Inline, the keys that say how to read a map stand among its own. They are checked with the reference.
static bool is_key_beside(const char *key) {
    static const char *const keys[] = {"invert", "layer", "field", "range", "width"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static void visit_plain_polygons(const ShapeWalk *walk, JsonScan *scan, const ShapeVisitor *visitor) {
    char key[KEY_SIZE];
    for (bool first = true; json_scan_member(scan, &first, key, sizeof key);) {
        if (strcmp(key, "polygons") == 0)
            for (bool first_ring = true; json_scan_item(scan, &first_ring);)
                geojson_visit_flat_ring(scan, visitor);
        else if (walk->inline_text && is_key_beside(key))
            json_scan_skip(scan);
        else
            json_scan_fail(scan, walk->inline_text
                                     ? "no key but \"invert\" beside \"polygons\""
                                     : "no key beside \"polygons\"; \"invert\" goes beside the reference");
    }
}

// Inline text has no lines that the user could look up.
static void report_json(ShapeWalk *walk, const JsonScan *scan) {
    const char *foreign = foreign_format((const uint8_t *)scan->start, (size_t)(scan->end - scan->start));
    char why[DESCRIPTION_SIZE];
    if (foreign && walk->pen.positions == 0)
        walk_fail(walk, "%s", foreign);
    if (walk->inline_text)
        snprintf(why, sizeof why, "after %zu sound %s, expected %s",
                 walk->line_tags ? walk->pen.lines : walk->pen.polygons,
                 walk->line_tags ? "lines" : "polygons", scan->expected);
    else
        json_scan_describe(scan, why, sizeof why);
    walk_fail(walk, "is not sound {\"%s\": ...} or GeoJSON: %s", walk->line_tags ? "lines" : "polygons", why);
}

static void visit_json(ShapeWalk *walk, const ShapeVisitor *visitor) {
    JsonScan scan = walk->json;
    size_t in_other_layers = 0;
    if (walk->is_plain)
        visit_plain_polygons(walk, &scan, visitor);
    else
        in_other_layers = geojson_visit(walk->pen.context, &scan, walk->layer, visitor);
    if (!json_scan_finish(&scan))
        report_json(walk, &scan);
    if (in_other_layers > 0 && walk->pen.positions + walk->pen.others + walk->values.sampled == 0)
        walk_fail(walk, GEOJSON_NO_SUCH_LAYER, walk->layer);
}

bool shape_walk_visit(ShapeWalk *walk, const ShapeVisitor *visitor) {
    if (walk->file.format == SHAPES_NONE)
        visit_json(walk, visitor);
    else
        shapes_visit(&walk->file, visitor);
    return context_ok(walk->pen.context);
}

bool shape_walk_run(ShapeWalk *walk) {
    ShapeVisitor visitor = {
        walk, reads_properties(walk) ? begin_feature : NULL, begin_shape, add_position, end_path, end_shape};
    return shape_walk_visit(walk, &visitor);
}

void shape_walk_check_degrees(const ShapeWalk *walk, const char *plain_form) {
    if (walk->is_plain || walk->pen.projection || shape_pen_fits_degrees(&walk->pen))
        return;
    if (walk->file.format == SHAPES_NONE)
        walk_fail(walk,
                  "is GeoJSON whose coordinate system is not longitude and latitude; convert it to "
                  "EPSG:4326, or give metres as %s",
                  plain_form);
    else if (walk->file.has_system)
        walk_fail(walk, "says that its coordinate system is longitude and latitude, but is not in degrees; "
                        "assign the right one, as ogr2ogr -a_srs does");
    else
        walk_fail(walk, "names no coordinate system, and is not in degrees; assign one, as ogr2ogr -a_srs "
                        "does, or zip a Shapefile with its .prj");
}

void shape_walk_warn_of_system(const ShapeWalk *walk, const char *name) {
    if (walk->file.format != SHAPES_NONE && !walk->file.has_system)
        context_warn_each(walk->pen.context, "system_assumed",
                          "%s names no coordinate system, and was taken for longitude and latitude", name);
}

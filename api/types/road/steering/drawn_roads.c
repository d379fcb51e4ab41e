// Bulky lines are kept as a file, so inline ones are read from their text too.
#include "api/types/road/steering/drawn_roads.h"

#include "api/io/json.h"
#include "api/io/json_scan.h"
#include "api/io/slice.h"
#include "engine/road/gazetteer/attributes.h"

#include <stdio.h>
#include <stdlib.h>

#define WORD_SIZE 32
#define DESCRIPTION_SIZE 200
#define FARTHEST 1e7 // metres from the world's corner
#define SPECK 2.0    // metres: lines that span less are suspected of being in degrees

typedef struct {
    RoadLayer *layer;
    Context *context;
    DrawnPath path;
    size_t lines, points; // read so far
    Bounds seen;
} DrawnReader;

// `key` is a path within the current line, with its first slash. Always returns false.
static bool refuse_line(DrawnReader *reader, const char *key, const char *why) {
    if (reader->context->status == STATUS_OK)
        snprintf(reader->path.text, sizeof reader->path.text, "existing_roads/lines/%zu%s", reader->lines,
                 key);
    return context_fail(reader->context, STATUS_INVALID, "%s", why);
}

static bool refuse_point(DrawnReader *reader, size_t index, const char *why) {
    char key[WORD_SIZE];
    snprintf(key, sizeof key, "/points/%zu", index);
    return refuse_line(reader, key, why);
}

static bool read_point(DrawnReader *reader, JsonScan *scan, size_t index, double point[2]) {
    bool first = true;
    for (int axis = 0; axis < 2; axis++)
        if (!json_scan_item(scan, &first) || !json_scan_number(scan, &point[axis]))
            return refuse_point(reader, index, "must be [x, y] in metres");
    if (json_scan_item(scan, &first))
        return refuse_point(reader, index, "must be [x, y] in metres, with no height");
    if (MAX(fabs(point[0]), fabs(point[1])) > FARTHEST)
        return refuse_point(reader, index, "lies more than the limit of 10,000 km from the world's corner");
    if (++reader->points > DRAWN_MAX_POINTS)
        return context_fail(reader->context, STATUS_TOO_LARGE,
                            "has more than the limit of %d points in all its lines", DRAWN_MAX_POINTS);
    bounds_include(&reader->seen, point);
    return reader->context->status == STATUS_OK;
}

static void lay_points(DrawnReader *reader, JsonScan scan) {
    double last[2] = {0}, point[2] = {0};
    size_t count = 0;
    for (bool first = true;
         scan.at && json_scan_item(&scan, &first) && read_point(reader, &scan, count, point);) {
        if (count++ > 0)
            road_layer_add(reader->layer, last, point);
        memcpy(last, point, sizeof last);
    }
    if (count < 2)
        refuse_line(reader, "/points", "must be a list of at least two [x, y] in metres");
}

static RoadClass read_class(DrawnReader *reader, JsonScan scan) {
    char name[WORD_SIZE];
    json_scan_string(&scan, name, sizeof name);
    for (RoadClass road_class = 0; road_class < CLASS_COUNT; road_class++)
        if (strcmp(name, road_class_name(road_class)) == 0)
            return road_class;
    refuse_line(reader, "/class",
                "must be one of motorway, trunk, primary, secondary, tertiary, unclassified, residential");
    return CLASS_SECONDARY;
}

static void refuse_key(DrawnReader *reader, const char *key) {
    char excerpt[EXCERPT_SIZE], why[DESCRIPTION_SIZE];
    slice_excerpt(slice_of(key), excerpt);
    snprintf(why, sizeof why, "has the key \"%s\", but a line has only points, class and name", excerpt);
    refuse_line(reader, "", why);
}

// A drawn lane is a highway, as the lanes that join villages are.
static uint32_t flags_of(RoadClass road_class) {
    return road_flags_of_class(road_class) | (road_class == CLASS_UNCLASSIFIED ? EDGE_HIGHWAY : 0) |
           (road_class == CLASS_MOTORWAY ? 0 : EDGE_AT_GRADE);
}

static void read_line(DrawnReader *reader, JsonScan *scan) {
    char key[WORD_SIZE], name[ROAD_MAX_NAME + 2] = ""; // with room to tell that it is too long
    RoadClass road_class = CLASS_SECONDARY;
    JsonScan points = {0};
    if (json_scan_peek(scan) != '{')
        refuse_line(reader, "",
                    "must be an object such as {\"points\": [[x, y], ...], \"class\": \"primary\"}");
    for (bool first = true; json_scan_member(scan, &first, key, sizeof key); json_scan_skip(scan)) {
        JsonScan value = *scan;
        bool is_null = json_scan_peek(&value) == 'n';
        if (strcmp(key, "points") == 0)
            points = value;
        else if (strcmp(key, "class") == 0)
            road_class = is_null ? road_class : read_class(reader, value);
        else if (strcmp(key, "name") != 0)
            refuse_key(reader, key);
        else if (!is_null && !(json_scan_string(&value, name, sizeof name) && road_name_is_sound(name)))
            refuse_line(reader, "/name",
                        "must be text with no control characters, and the limit is 255 bytes of UTF-8");
    }
    if (scan->expected)
        return;
    road_layer_begin(reader->layer, (LineTraits){flags_of(road_class), .name = name});
    lay_points(reader, points);
}

static void read_lines(DrawnReader *reader, JsonScan *scan) {
    if (json_scan_peek(scan) != '[')
        context_fail(reader->context, STATUS_INVALID, "must have a list as its \"lines\"");
    for (bool first = true; context_ok(reader->context) && json_scan_item(scan, &first); reader->lines++) {
        if (reader->lines == DRAWN_MAX_LINES)
            context_fail(reader->context, STATUS_TOO_LARGE, "has more than the limit of %d lines",
                         DRAWN_MAX_LINES);
        read_line(reader, scan);
    }
}

static void read_text(DrawnReader *reader, JsonScan scan) {
    char key[WORD_SIZE], why[DESCRIPTION_SIZE];
    for (bool first = true;
         context_ok(reader->context) && json_scan_member(&scan, &first, key, sizeof key);) {
        if (strcmp(key, "lines") == 0) {
            read_lines(reader, &scan);
        } else {
            slice_excerpt(slice_of(key), why);
            context_fail(reader->context, STATUS_INVALID,
                         "has the key \"%s\", but none goes beside \"lines\"", why);
        }
    }
    if (context_ok(reader->context) && !json_scan_finish(&scan)) {
        json_scan_describe(&scan, why, sizeof why);
        context_fail(reader->context, STATUS_INVALID, "is not sound JSON: %s", why);
    }
}

static void warn_of_degrees(const DrawnReader *reader) {
    const Bounds *seen = &reader->seen;
    double span = MAX(seen->east - seen->west, seen->north - seen->south);
    if (span < SPECK && seen->east <= 180 && seen->north <= 90)
        context_warn_each(reader->context, "degrees_as_metres",
                          "existing_roads spans only %.3g m, since {\"lines\": ...} is in metres; give "
                          "longitudes and latitudes as GeoJSON",
                          span);
}

DrawnPath drawn_roads_lay(RoadLayer *layer, const Input *input) {
    DrawnReader reader = {layer, layer->list.context, {"existing_roads"}, .seen = BOUNDS_OF_NOTHING};
    char *text = input->kind == INPUT_INLINE ? json_text(input->value) : NULL;
    read_text(&reader, text ? json_scan_open(text, strlen(text)) : json_scan_open(input->bytes, input->size));
    free(text);
    if (reader.lines == 0)
        context_fail(reader.context, STATUS_INVALID, "has no lines; give at least one, or leave it out");
    road_layer_check(layer, reader.seen,
                     (Bounds){0, 0, layer->params->world_width, layer->params->world_height}, "metres");
    if (context_ok(reader.context))
        warn_of_degrees(&reader);
    return reader.path;
}

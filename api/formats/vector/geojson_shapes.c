#include "api/formats/vector/geojson_shapes.h"

#include "kernels/math/math.h"

#include <string.h>

// Longer ones are cut.
#define NAME_SIZE 96
#define VALUE_SIZE 264
#define LEAST_RING 3

typedef struct {
    char name[NAME_SIZE], value[VALUE_SIZE];
} PropertyText;

typedef struct {
    const ShapeVisitor *visitor;
    size_t most_values; // in a position
    ShapeProperty *properties;
    PropertyText *texts;
} Visit;

static bool read_position(const Visit *visit, JsonScan *scan) {
    double position[3] = {0, 0, NAN}, value;
    size_t count = 0;
    for (bool first = true; json_scan_item(scan, &first) && json_scan_number(scan, &value); count++)
        if (count < 3)
            position[count] = value;
    if (scan->expected || count < 2 || count > visit->most_values)
        return json_scan_fail(scan, "a point [x, y]");
    return visit->visitor->add_position(visit->visitor->state, position) || json_scan_fail(scan, "to go on");
}

// Whether the list closes before any value but a list.
static bool is_empty(const JsonScan *list) {
    int depth = 0;
    for (const char *at = list->at; at < list->end; at++) {
        if (*at == '[')
            depth++;
        else if (*at == ']' && --depth == 0)
            return true;
        else if (*at != ']' && *at != ',' && (unsigned char)*at > ' ')
            return false;
    }
    return false;
}

static void read_path(const Visit *visit, JsonScan *scan, GeometryKind kind) {
    size_t count = 0;
    if (kind == GEOMETRY_POINT)
        count = read_position(visit, scan);
    else
        for (bool first = true; json_scan_item(scan, &first) && read_position(visit, scan);)
            count++;
    if (kind == GEOMETRY_POLYGON && count > 0 && count < LEAST_RING)
        json_scan_fail(scan, "a ring of at least three points");
    if (count > 0 && !scan->expected && visit->visitor->end_path)
        visit->visitor->end_path(visit->visitor->state);
}

static void read_shape(const Visit *visit, JsonScan *scan, GeometryKind kind, bool is_one_path) {
    const ShapeVisitor *visitor = visit->visitor;
    if (is_empty(scan) || !visitor->begin_shape(visitor->state, kind)) {
        json_scan_skip(scan);
        return;
    }
    if (is_one_path)
        read_path(visit, scan, kind);
    else
        for (bool first = true; json_scan_item(scan, &first);)
            read_path(visit, scan, kind);
    if (!scan->expected && visitor->end_shape)
        visitor->end_shape(visitor->state);
}

static void read_geometry(void *state, const char *type, JsonScan *scan) {
    GeometryKind kind = strstr(type, "Polygon") ? GEOMETRY_POLYGON
                        : strstr(type, "Line")  ? GEOMETRY_LINE
                                                : GEOMETRY_POINT;
    if (strncmp(type, "Multi", strlen("Multi")) != 0)
        read_shape(state, scan, kind, kind != GEOMETRY_POLYGON);
    else
        for (bool first = true; json_scan_item(scan, &first);)
            read_shape(state, scan, kind, kind != GEOMETRY_POLYGON);
}

// The scan is a copy, so that a value which cannot be decoded is only left out.
static bool read_property(JsonScan value, PropertyText *text, ShapeProperty *property) {
    char first = json_scan_peek(&value);
    *property = (ShapeProperty){text->name, NULL, first == 't'};
    if (first != '"')
        return first == 't' || first == 'f' || json_scan_number(&value, &property->number);
    bool is_read = json_scan_string(&value, text->value, sizeof text->value);
    *property = shape_text_property(text->name, text->value);
    return is_read;
}

static bool read_properties(void *state, JsonScan scan) {
    const Visit *visit = state;
    size_t count = 0;
    for (bool first = true; scan.at && count < SHAPE_MAX_PROPERTIES &&
                            json_scan_member(&scan, &first, visit->texts[count].name, NAME_SIZE);
         json_scan_skip(&scan))
        count += read_property(scan, &visit->texts[count], &visit->properties[count]);
    return visit->visitor->begin_feature(visit->visitor->state, (ShapeProperties){visit->properties, count});
}

static void ignore_geometry(void *state, const char *type, JsonScan *coordinates) {
}

void geojson_find_crs(JsonScan scan, char crs[GEOJSON_CRS_SIZE]) {
    GeoJsonReader reader = {.visit = ignore_geometry};
    bool is_named = memmem(scan.at, (size_t)(scan.end - scan.at), "\"crs\"", strlen("\"crs\"")) &&
                    geojson_read(&scan, &reader) && !geojson_crs_is_degrees(reader.crs);
    memcpy(crs, reader.crs, GEOJSON_CRS_SIZE);
    crs[is_named ? strlen(crs) : 0] = '\0';
}

size_t geojson_visit(Context *context, JsonScan *scan, const char *layer, const ShapeVisitor *visitor) {
    Visit visit = {visitor, SIZE_MAX};
    GeoJsonReader reader = {.visit = read_geometry, .state = &visit, .layer = layer};
    if (visitor->begin_feature) {
        visit.properties = CONTEXT_NEW_HOST(context, ShapeProperty, SHAPE_MAX_PROPERTIES);
        visit.texts = CONTEXT_NEW_HOST(context, PropertyText, SHAPE_MAX_PROPERTIES);
        reader.takes_feature = read_properties;
    }
    if (context_ok(context))
        geojson_read(scan, &reader);
    context_free(context, visit.properties);
    context_free(context, visit.texts);
    return reader.in_other_layers;
}

void geojson_visit_flat_ring(JsonScan *scan, const ShapeVisitor *visitor) {
    read_shape(&(Visit){visitor, 2}, scan, GEOMETRY_POLYGON, true);
}

#include "api/formats/vector/geojson_read.h"

#include "kernels/math/math.h"

#include <string.h>

#define WORD_SIZE 32
#define LAYER_SIZE 256

// A "crs" that is a link is not followed.
static void read_crs(JsonScan *scan, GeoJsonReader *reader) {
    char key[WORD_SIZE];
    for (bool first = true; json_scan_member(scan, &first, key, sizeof key);) {
        if (strcmp(key, "properties") == 0 && json_scan_peek(scan) == '{')
            read_crs(scan, reader);
        else if (strcmp(key, "name") == 0)
            json_scan_string(scan, reader->crs, sizeof reader->crs);
        else
            json_scan_skip(scan);
    }
}

static bool is_geojson_type(const char *type) {
    static const char *const types[] = {"Feature",         "FeatureCollection", "GeometryCollection",
                                        "Point",           "MultiPoint",        "LineString",
                                        "MultiLineString", "Polygon",           "MultiPolygon"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i], type) == 0)
            return true;
    return false;
}

static void visit_in_place(JsonScan *scan, GeoJsonReader *reader, const char *type) {
    const char *start = scan->at;
    reader->visit(reader->state, type, scan);
    if (scan->at == start)
        json_scan_skip(scan);
}

bool geojson_crs_is_degrees(const char *crs) {
    const char *code = strrchr(crs, strchr(crs, '/') ? '/' : ':');
    return !crs[0] || strstr(crs, "CRS84") || (code && strcmp(code + 1, "4326") == 0);
}

static bool is_in_layer(JsonScan properties, const char *layer) {
    char key[WORD_SIZE], name[LAYER_SIZE];
    for (bool first = true; properties.at && json_scan_member(&properties, &first, key, sizeof key);
         json_scan_skip(&properties))
        if (strcmp(key, "layer") == 0 && json_scan_peek(&properties) == '"')
            return json_scan_string(&properties, name, sizeof name) && strcmp(name, layer) == 0;
    return true;
}

static void read_feature(JsonScan *geometry, JsonScan properties, GeoJsonReader *reader) {
    bool is_elsewhere = reader->layer && !is_in_layer(properties, reader->layer);
    reader->in_other_layers += is_elsewhere;
    if (!is_elsewhere && (!reader->takes_feature || reader->takes_feature(reader->state, properties)))
        geojson_read(geometry, reader);
    else
        json_scan_skip(geometry);
}

// Members may come in any order. Coordinates that come before the type are passed over, and read at the end.
// So is a geometry that comes before properties that are needed.
bool geojson_read(JsonScan *scan, GeoJsonReader *reader) {
    char key[WORD_SIZE], type[WORD_SIZE] = "";
    JsonScan coordinates = {0}, properties = {0}, geometry = {0};
    bool needs_properties = reader->layer || reader->takes_feature;
    for (bool first = true; json_scan_member(scan, &first, key, sizeof key);) {
        char next = json_scan_peek(scan);
        bool is_object = next == '{', is_geometry = is_object && strcmp(key, "geometry") == 0;
        bool is_coordinates = next != 'n' && strcmp(key, "coordinates") == 0;
        if (strcmp(key, "type") == 0) {
            json_scan_string(scan, type, sizeof type);
        } else if (strcmp(key, "features") == 0 || strcmp(key, "geometries") == 0) {
            for (bool first_item = true; json_scan_item(scan, &first_item);)
                geojson_read(scan, reader);
        } else if (is_geometry && (properties.at || !needs_properties)) {
            read_feature(scan, properties, reader);
        } else if (strcmp(key, "crs") == 0 && is_object) {
            read_crs(scan, reader);
        } else if (is_coordinates && is_geojson_type(type)) {
            visit_in_place(scan, reader, type);
        } else {
            if (is_coordinates)
                coordinates = *scan;
            else if (is_geometry)
                geometry = *scan;
            else if (is_object && strcmp(key, "properties") == 0)
                properties = *scan;
            json_scan_skip(scan);
        }
    }
    if (!is_geojson_type(type))
        return json_scan_fail(scan, strcmp(type, "Topology") == 0
                                        ? "GeoJSON, but this is TopoJSON"
                                        : "a GeoJSON object, with one of GeoJSON's values of \"type\"");
    if (coordinates.at && !scan->expected) {
        reader->visit(reader->state, type, &coordinates);
        *scan = coordinates.expected ? coordinates : *scan;
    }
    if (geometry.at && !scan->expected) {
        read_feature(&geometry, properties, reader);
        *scan = geometry.expected ? geometry : *scan;
    }
    return !scan->expected;
}

#include "api/formats/geojson.h"

#define WORD_SIZE 32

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
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(types[i], type) == 0)
            return true;
    return false;
}

// Members come in any order, so the coordinates are passed over until the type is known.
bool geojson_read(JsonScan *scan, GeoJsonReader *reader) {
    char key[WORD_SIZE], type[WORD_SIZE] = "";
    JsonScan coordinates = {0};
    for (bool first = true; json_scan_member(scan, &first, key, sizeof key);) {
        bool is_object = json_scan_peek(scan) == '{';
        if (strcmp(key, "type") == 0) {
            json_scan_string(scan, type, sizeof type);
        } else if (strcmp(key, "features") == 0 || strcmp(key, "geometries") == 0) {
            for (bool first_item = true; json_scan_item(scan, &first_item);)
                geojson_read(scan, reader);
        } else if (strcmp(key, "geometry") == 0 && is_object) {
            geojson_read(scan, reader);
        } else if (strcmp(key, "crs") == 0 && is_object) {
            read_crs(scan, reader);
        } else {
            coordinates = strcmp(key, "coordinates") == 0 ? *scan : coordinates;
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
    return !scan->expected;
}

void geojson_begin(GeoJsonWriter *writer) {
    writer->has_features = false;
    sink_text(writer->sink, "{\"type\":\"FeatureCollection\",\"features\":[");
}

void geojson_feature(GeoJsonWriter *writer, const char *geometry_type) {
    sink_text(writer->sink, writer->has_features ? "}},\n" : "\n");
    sink_text(writer->sink, "{\"type\":\"Feature\",\"geometry\":{\"type\":\"");
    sink_text(writer->sink, geometry_type);
    sink_text(writer->sink, "\",\"coordinates\":");
    writer->has_features = true;
}

void geojson_position(GeoJsonWriter *writer, const double *point) {
    double placed[] = {point[0], point[1]};
    if (writer->place)
        writer->place(writer->state, placed);
    for (int axis = 0; axis < 2; axis++) {
        sink_char(writer->sink, axis == 0 ? '[' : ',');
        sink_number(writer->sink, placed[axis], writer->decimals);
    }
    sink_char(writer->sink, ']');
}

void geojson_ring(GeoJsonWriter *writer, const double *points, size_t count) {
    for (size_t i = 0; i <= count; i++) {
        sink_char(writer->sink, i == 0 ? '[' : ',');
        geojson_position(writer, points + (i < count ? 2 * i : 0));
    }
    sink_char(writer->sink, ']');
}

void geojson_properties(GeoJsonWriter *writer) {
    sink_text(writer->sink, "},\"properties\":{");
}

void geojson_end(GeoJsonWriter *writer) {
    sink_text(writer->sink, writer->has_features ? "}}\n]}\n" : "]}\n");
}

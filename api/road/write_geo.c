// The city for geographic tools: GeoJSON and OpenStreetMap XML.
#include "api/formats/geojson.h"
#include "api/road/formats.h"
#include "api/road/request.h"
#include "engine/road/city.h"

#define OSM_DECIMALS 7
#define OSM_MAX_WAY 1999 // edges: a way may have 2000 nodes

typedef struct {
    City city;
    Bounds bounds;
    Sink *sink;
    GeoJsonWriter features;
    int64_t ways;
} Export;

static void to_degrees(void *state, double point[2]) {
    const Export *export = state;
    point[0] = math_mix(export->bounds.west, export->bounds.east, point[0] / export->city.width);
    point[1] = math_mix(export->bounds.south, export->bounds.north, point[1] / export->city.height);
}

static void begin_properties(Export *export, const char *layer, size_t index) {
    geojson_properties(&export->features);
    sink_printf(export->sink, "\"layer\":\"%s\",\"index\":%zu", layer, index);
}

static void write_property(Sink *sink, const char *name, double value) {
    sink_text(sink, ",\"");
    sink_text(sink, name);
    sink_text(sink, "\":");
    sink_number(sink, value, 2);
}

static void write_road(Export *export, uint32_t edge) {
    const City *city = &export->city;
    geojson_feature(&export->features, "LineString");
    for (uint32_t end = 0; end < 2; end++) {
        sink_char(export->sink, end == 0 ? '[' : ',');
        geojson_position(&export->features, city_tail(city, 2 * edge + end));
    }
    sink_char(export->sink, ']');
    begin_properties(export, "roads", edge);
    sink_printf(export->sink, ",\"kind\":\"%s\",\"source\":%u,\"target\":%u,\"bridge\":%s,\"filament\":%s",
                city_edge_kind(city, edge), city->ends[2 * edge], city->ends[2 * edge + 1],
                city->flags[edge] & EDGE_BRIDGE ? "true" : "false",
                city->flags[edge] & EDGE_FILAMENT ? "true" : "false");
    write_property(export->sink, "length", city_edge_length(city, edge));
}

// GeoJSON wants holes clockwise.
static void write_block(Export *export, uint32_t block) {
    const City *city = &export->city;
    geojson_feature(&export->features, "Polygon");
    for (uint32_t ring = city->block_starts[block]; ring < city->block_starts[block + 1]; ring++) {
        bool is_hole = ring > city->block_starts[block];
        uint32_t start = city->ring_starts[ring], size = city->ring_starts[ring + 1] - start;
        for (uint32_t i = 0; i <= size; i++) {
            sink_text(export->sink, i > 0 ? "," : is_hole ? "],[" : "[[");
            size_t node = city->ring_nodes[start + (is_hole ? size - i : i) % size];
            geojson_position(&export->features, city->positions + 3 * node);
        }
    }
    sink_text(export->sink, "]]");
    begin_properties(export, "blocks", block);
    write_property(export->sink, "area", city->block_areas[block]);
}

static void write_polygon(Export *export, const Polygons *polygons, const char *layer, uint32_t index) {
    uint32_t count;
    const double *corners = polygon_corners(polygons, index, &count);
    geojson_feature(&export->features, "Polygon");
    sink_char(export->sink, '[');
    geojson_ring(&export->features, corners, count);
    sink_char(export->sink, ']');
    begin_properties(export, layer, index);
}

static void write_cell(Export *export, uint32_t cell) {
    write_polygon(export, &export->city.cell_outlines, "cells", cell);
    write_property(export->sink, "area", export->city.cells[cell].area);
}

static void write_lot(Export *export, uint32_t lot) {
    write_polygon(export, &export->city.lots, "lots", lot);
    write_property(export->sink, "block", export->city.lot_blocks[lot]);
}

static void write_building(Export *export, uint32_t building) {
    write_polygon(export, &export->city.buildings, "buildings", building);
    write_property(export->sink, "lot", export->city.building_lots[building]);
    write_property(export->sink, "height", export->city.building_heights[building]);
}

void road_write_geojson(const WriteCall *call) {
    Export export = {city_of(call->result), .sink = call->sink};
    bool is_on_earth = road_bounds(call->params, &export.bounds);
    export.features = (GeoJsonWriter){call->sink, is_on_earth ? to_degrees : NULL, &export,
                                      .decimals = is_on_earth ? 8 : 2};
    const struct {
        size_t count;
        void (*write)(Export *, uint32_t);
    } layers[] = {[FEATURES_ROADS] = {export.city.edge_count, write_road},
                  [FEATURES_BLOCKS] = {export.city.block_count, write_block},
                  [FEATURES_CELLS] = {export.city.cell_outlines.count, write_cell},
                  [FEATURES_LOTS] = {export.city.lots.count, write_lot},
                  [FEATURES_BUILDINGS] = {export.city.buildings.count, write_building}};
    int64_t wanted = ((const GeoJsonOptions *)call->options)->layers;
    geojson_begin(&export.features);
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++)
        for (uint32_t i = 0; wanted >> layer & 1 && i < layers[layer].count && sink_ok(call->sink); i++)
            layers[layer].write(&export, i);
    geojson_end(&export.features);
}

static void write_attribute(Sink *sink, const char *name, double degrees) {
    sink_char(sink, ' ');
    sink_text(sink, name);
    sink_text(sink, "=\"");
    sink_number(sink, degrees, OSM_DECIMALS);
    sink_char(sink, '"');
}

static void write_number_tag(Sink *sink, const char *key, double value) {
    sink_printf(sink, "<tag k=\"%s\" v=\"", key);
    sink_number(sink, value, 2);
    sink_text(sink, "\"/>");
}

// OpenStreetMap counts from 1. The corners of buildings follow the road's nodes.
static void write_osm_node(Export *export, size_t index, const double *position, bool has_height) {
    double point[] = {position[0], position[1]};
    to_degrees(export, point);
    sink_printf(export->sink, "<node id=\"%zu\" version=\"1\"", index + 1);
    write_attribute(export->sink, "lat", point[1]);
    write_attribute(export->sink, "lon", point[0]);
    sink_text(export->sink, has_height ? ">" : "/>\n");
    if (has_height) {
        write_number_tag(export->sink, "ele", position[2]);
        sink_text(export->sink, "</node>\n");
    }
}

static void begin_way(Export *export) {
    sink_printf(export->sink, "<way id=\"%lld\" version=\"1\">", (long long)++export->ways);
}

static void write_reference(Sink *sink, size_t node) {
    sink_text(sink, "<nd ref=\"");
    sink_integer(sink, (int64_t)node + 1);
    sink_text(sink, "\"/>");
}

static void write_road_way(void *state, const uint32_t *halves, size_t count) {
    Export *export = state;
    const City *city = &export->city;
    uint8_t flags = city->flags[halves[0] / 2];
    char name[CITY_NAME_SIZE];
    city_way_name(city, halves[0], name);
    begin_way(export);
    write_reference(export->sink, city->ends[halves[0]]);
    for (size_t i = 0; i < count; i++)
        write_reference(export->sink, city->ends[halves[i] ^ 1]);
    sink_printf(export->sink, "<tag k=\"highway\" v=\"%s\"/><tag k=\"name\" v=\"%s\"/>%s</way>\n",
                flags & EDGE_HIGHWAY ? "primary" : "residential", name,
                flags & EDGE_BRIDGE ? "<tag k=\"bridge\" v=\"yes\"/><tag k=\"layer\" v=\"1\"/>" : "");
}

static void write_building_way(Export *export, size_t building) {
    const City *city = &export->city;
    uint32_t start = city->buildings.starts[building], count = city->buildings.starts[building + 1] - start;
    begin_way(export);
    for (uint32_t i = 0; i <= count; i++)
        write_reference(export->sink, city->node_count + start + (i < count ? i : 0));
    sink_text(export->sink, "<tag k=\"building\" v=\"yes\"/>");
    write_number_tag(export->sink, "height", city->building_heights[building]);
    sink_text(export->sink, "</way>\n");
}

void road_write_osm(const WriteCall *call) {
    Export export = {city_of(call->result), .sink = call->sink};
    const City *city = &export.city;
    Sink *sink = call->sink;
    road_bounds(call->params, &export.bounds);
    sink_text(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\" generator=\"Sprawl\" "
                    "upload=\"never\">\n<bounds");
    write_attribute(sink, "minlat", export.bounds.south);
    write_attribute(sink, "minlon", export.bounds.west);
    write_attribute(sink, "maxlat", export.bounds.north);
    write_attribute(sink, "maxlon", export.bounds.east);
    sink_text(sink, "/>\n");
    for (size_t node = 0; node < city->node_count && sink_ok(sink); node++)
        write_osm_node(&export, node, city->positions + 3 * node,
                       city->ground.maps[MAP_ELEVATION].pixels != NULL);
    size_t corners = result_rows(call->result, "building_corners");
    for (size_t corner = 0; corner < corners && sink_ok(sink); corner++)
        write_osm_node(&export, city->node_count + corner, city->buildings.corners + 2 * corner, false);
    city_visit_ways(call->context, city, OSM_MAX_WAY, write_road_way, &export);
    for (size_t building = 0; building < city->buildings.count && sink_ok(sink); building++)
        write_building_way(&export, building);
    sink_text(sink, "</osm>\n");
}

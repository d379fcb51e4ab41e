// Writes a city as GeoJSON: in degrees if it has a place on Earth, and otherwise in metres.
#include "api/formats/vector/geojson_write.h"
#include "api/types/road/degrees.h"
#include "api/types/road/request.h"
#include "api/types/road/writers.h"
#include "engine/road/city.h"

#define DEGREE_DECIMALS 8
#define METRE_DECIMALS 2

typedef struct {
    City city;
    Bounds bounds;
    Sink *sink;
    GeoJsonWriter features;
} CityFeatures;

static void to_degrees(void *state, double point[2]) {
    const CityFeatures *export = state;
    city_to_degrees(&export->city, &export->bounds, point);
}

static void begin_properties(CityFeatures *export, const char *layer, size_t index) {
    geojson_properties(&export->features);
    sink_printf(export->sink, "\"layer\":\"%s\",\"index\":%zu", layer, index);
}

static void write_property(Sink *sink, const char *name, double value) {
    sink_text(sink, ",\"");
    sink_text(sink, name);
    sink_text(sink, "\":");
    sink_number(sink, value, METRE_DECIMALS);
}

static void write_road(CityFeatures *export, uint32_t edge) {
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
static void write_block(CityFeatures *export, uint32_t block) {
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

static void write_polygon(CityFeatures *export, const Polygons *polygons, const char *layer, uint32_t index) {
    uint32_t count;
    const double *corners = polygon_corners(polygons, index, &count);
    geojson_feature(&export->features, "Polygon");
    sink_char(export->sink, '[');
    geojson_ring(&export->features, corners, count);
    sink_char(export->sink, ']');
    begin_properties(export, layer, index);
}

static void write_cell(CityFeatures *export, uint32_t cell) {
    write_polygon(export, &export->city.cell_outlines, "cells", cell);
    write_property(export->sink, "area", export->city.cells[cell].area);
}

static void write_lot(CityFeatures *export, uint32_t lot) {
    write_polygon(export, &export->city.lots, "lots", lot);
    write_property(export->sink, "block", export->city.lot_blocks[lot]);
}

static void write_building(CityFeatures *export, uint32_t building) {
    write_polygon(export, &export->city.buildings, "buildings", building);
    write_property(export->sink, "lot", export->city.building_lots[building]);
    write_property(export->sink, "height", export->city.building_heights[building]);
}

void road_write_geojson(const WriteCall *call) {
    CityFeatures export = {city_of(call->result), .sink = call->sink};
    bool is_on_earth = road_bounds(call->params, &export.bounds);
    export.features = (GeoJsonWriter){call->sink, is_on_earth ? to_degrees : NULL, &export,
                                      .decimals = is_on_earth ? DEGREE_DECIMALS : METRE_DECIMALS};
    const struct {
        size_t count;
        void (*write)(CityFeatures *, uint32_t);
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

// Writes a city as JSON, in the node-link form that NetworkX reads.
#include "api/types/road/writers.h"
#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/names.h"
#include "engine/road/gazetteer/ways.h"

#define DECIMALS 2 // positions are whole centimetres

typedef struct {
    City city;
    const uint32_t *anchors; // of each edge's way
} NamedCity;

static inline void write_number(Sink *sink, const char *before, double value, int decimals) {
    sink_text(sink, before);
    sink_number(sink, value, decimals);
}

static inline void write_integer(Sink *sink, const char *before, int64_t value) {
    sink_text(sink, before);
    sink_integer(sink, value);
}

static inline void write_word(Sink *sink, const char *before, const char *word) {
    sink_text(sink, before);
    sink_char(sink, '"');
    sink_text(sink, word);
    sink_char(sink, '"');
}

static inline void write_boolean(Sink *sink, const char *before, bool value) {
    sink_text(sink, before);
    sink_text(sink, value ? "true" : "false");
}

static void write_polygon(Sink *sink, const Polygons *polygons, size_t index) {
    uint32_t count;
    const double *corners = polygon_corners(polygons, index, &count);
    for (size_t i = 0; i < count; i++) {
        write_number(sink, i == 0 ? "[[" : "],[", corners[2 * i], DECIMALS);
        write_number(sink, ",", corners[2 * i + 1], DECIMALS);
    }
    sink_text(sink, "]]");
}

static void write_ring(Sink *sink, const City *city, uint32_t ring) {
    for (uint32_t i = city->ring_starts[ring]; i < city->ring_starts[ring + 1]; i++) {
        sink_char(sink, i == city->ring_starts[ring] ? '[' : ',');
        sink_integer(sink, city->ring_nodes[i]);
    }
    sink_char(sink, ']');
}

static void write_node(Sink *sink, const NamedCity *named, size_t node) {
    const City *city = &named->city;
    write_integer(sink, "\"id\":", (int64_t)node);
    write_number(sink, ",\"x\":", city->positions[3 * node], DECIMALS);
    write_number(sink, ",\"y\":", city->positions[3 * node + 1], DECIMALS);
    write_number(sink, ",\"z\":", city->positions[3 * node + 2], DECIMALS);
    write_boolean(sink, ",\"junction\":", city_is_junction(city, node));
}

static void write_edge(Sink *sink, const NamedCity *named, size_t edge) {
    const City *city = &named->city;
    write_integer(sink, "\"source\":", city->ends[2 * edge]);
    write_integer(sink, ",\"target\":", city->ends[2 * edge + 1]);
    write_word(sink, ",\"kind\":", city_edge_kind(city, edge));
    write_number(sink, ",\"length\":", city_edge_length(city, edge), 3);
    write_boolean(sink, ",\"bridge\":", city->flags[edge] & EDGE_BRIDGE);
    write_boolean(sink, ",\"filament\":", city->flags[edge] & EDGE_FILAMENT);
    write_word(sink, ",\"class\":", road_class_name(city_edge_class(city, edge)));
    write_integer(sink, ",\"lanes\":", city_edge_lanes(city, edge));
    write_number(sink, ",\"width\":", 2 * city_half_width(city, edge), DECIMALS);
    write_integer(sink, ",\"maxspeed\":", city_edge_speed(city, edge));
    Name invented;
    const char *name = city_way_name(city, named->anchors[edge], &invented);
    sink_text(sink, name ? ",\"name\":" : ",\"name\":null");
    if (name)
        sink_json_string(sink, name);
    write_boolean(sink, ",\"existing\":", city->flags[edge] & EDGE_EXISTING);
}

static void write_cell(Sink *sink, const NamedCity *named, size_t index) {
    const City *city = &named->city;
    const Cell *cell = &city->cells[index];
    sink_text(sink, "\"outline\":");
    write_polygon(sink, &city->cell_outlines, index);
    write_number(sink, ",\"area\":", cell->area, DECIMALS);
    write_number(sink, ",\"centroid\":[", cell->centroid_x, DECIMALS);
    write_number(sink, ",", cell->centroid_y, DECIMALS);
    write_number(sink, "],\"axis\":", cell->axis, DECIMALS);
}

static void write_block(Sink *sink, const NamedCity *named, size_t block) {
    const City *city = &named->city;
    uint32_t outline = city->block_starts[block];
    sink_text(sink, "\"nodes\":");
    write_ring(sink, city, outline);
    sink_text(sink, ",\"holes\":[");
    for (uint32_t hole = outline + 1; hole < city->block_starts[block + 1]; hole++) {
        sink_text(sink, hole > outline + 1 ? "," : "");
        write_ring(sink, city, hole);
    }
    write_number(sink, "],\"area\":", city->block_areas[block], DECIMALS);
    write_word(sink, ",\"use\":", land_use_name(city->block_uses[block]));
}

static void write_lot(Sink *sink, const NamedCity *named, size_t lot) {
    const City *city = &named->city;
    write_integer(sink, "\"block\":", city->lot_blocks[lot]);
    sink_text(sink, ",\"outline\":");
    write_polygon(sink, &city->lots, lot);
}

static void write_building(Sink *sink, const NamedCity *named, size_t building) {
    const City *city = &named->city;
    write_integer(sink, "\"lot\":", city->building_lots[building]);
    sink_text(sink, ",\"footprint\":");
    write_polygon(sink, &city->buildings, building);
    write_number(sink, ",\"height\":", city->building_heights[building], DECIMALS);
    write_word(sink, ",\"use\":", land_use_name(city_building_use(city, building)));
    write_integer(sink, ",\"levels\":", city_building_levels(city, building));
}

static void write_place(Sink *sink, const NamedCity *named, size_t place) {
    const City *city = &named->city;
    write_word(sink, "\"name\":", city_place_name(city, place).text);
    write_number(sink, ",\"x\":", city->spawn_points[2 * place], DECIMALS);
    write_number(sink, ",\"y\":", city->spawn_points[2 * place + 1], DECIMALS);
    write_integer(sink, ",\"population\":", city_place_population(city, place));
    write_word(sink, ",\"kind\":", place_kind_name(city_place_kind(city, place)));
}

static void write_list(Sink *sink, const NamedCity *named, const char *name, size_t count,
                       void (*write_members)(Sink *, const NamedCity *, size_t)) {
    sink_printf(sink, ",\n\"%s\":[", name);
    for (size_t i = 0; i < count && sink_ok(sink); i++) {
        sink_char(sink, '{');
        write_members(sink, named, i);
        sink_text(sink, i + 1 < count ? "}," : "}");
    }
    sink_char(sink, ']');
}

void road_write_json(const WriteCall *call) {
    City city = city_of(call->result);
    NamedCity named = {city, city_find_anchors(call->context, &city)};
    Sink *sink = call->sink;
    write_number(sink, "{\"directed\":false,\"multigraph\":false,\"graph\":{\"width\":", city.width,
                 NUMBER_EXACT);
    write_number(sink, ",\"height\":", city.height, NUMBER_EXACT);
    sink_char(sink, '}');
    write_list(sink, &named, "nodes", city.node_count, write_node);
    write_list(sink, &named, "edges", city.edge_count, write_edge);
    write_list(sink, &named, "cells", city.cell_outlines.count, write_cell);
    write_list(sink, &named, "blocks", city.block_count, write_block);
    write_list(sink, &named, "lots", city.lots.count, write_lot);
    write_list(sink, &named, "buildings", city.buildings.count, write_building);
    write_list(sink, &named, "places", city.spawn_point_count, write_place);
    sink_text(sink, "}\n");
}

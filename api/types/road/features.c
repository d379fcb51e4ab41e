#include "api/types/road/features.h"

#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/ways.h"
#include "engine/road/land_cover.h"

#define TRACING_BYTES_PER_POSITION 100 // of the memory that tracing takes, most is for its samples

const char *const city_feature_names[] = {
    [FEATURES_ROADS] = "roads", [FEATURES_BLOCKS] = "blocks",       [FEATURES_CELLS] = "cells",
    [FEATURES_LOTS] = "lots",   [FEATURES_BUILDINGS] = "buildings", [FEATURES_WATER] = "water",
    [FEATURES_LAND] = "land",   [FEATURES_PLACES] = "places",       NULL};

static const FeatureField road_fields[] = {{"index", FIELD_INTEGER},    {"kind", FIELD_TEXT},
                                           {"source", FIELD_INTEGER},   {"target", FIELD_INTEGER},
                                           {"bridge", FIELD_BOOLEAN},   {"filament", FIELD_BOOLEAN},
                                           {"length", FIELD_REAL},      {"class", FIELD_TEXT},
                                           {"lanes", FIELD_INTEGER},    {"width", FIELD_REAL},
                                           {"maxspeed", FIELD_INTEGER}, {"name", FIELD_TEXT},
                                           {"existing", FIELD_BOOLEAN}, {0}};

static void describe_road(void *state, uint32_t edge, FeatureValue *values) {
    CityFeatures *features = state;
    const City *city = &features->city;
    *values++ = feature_number(edge);
    *values++ = feature_text(city_edge_kind(city, edge));
    *values++ = feature_number(city->ends[2 * (size_t)edge]);
    *values++ = feature_number(city->ends[2 * (size_t)edge + 1]);
    *values++ = feature_number((city->flags[edge] & EDGE_BRIDGE) != 0);
    *values++ = feature_number((city->flags[edge] & EDGE_FILAMENT) != 0);
    *values++ = feature_number(city_edge_length(city, edge));
    *values++ = feature_text(road_class_name(city_edge_class(city, edge)));
    *values++ = feature_number(city_edge_lanes(city, edge));
    *values++ = feature_number(2 * city_half_width(city, edge));
    *values++ = feature_number(city_edge_speed(city, edge));
    *values++ = feature_text(city_way_name(city, features->anchors[edge], &features->name));
    *values = feature_number((city->flags[edge] & EDGE_EXISTING) != 0);
}

static const FeatureField block_fields[] = {
    {"index", FIELD_INTEGER}, {"area", FIELD_REAL}, {"use", FIELD_TEXT}, {0}};

static void describe_block(void *state, uint32_t block, FeatureValue *values) {
    const City *city = &((CityFeatures *)state)->city;
    *values++ = feature_number(block);
    *values++ = feature_number(city->block_areas[block]);
    *values = feature_text(land_use_name(city->block_uses[block]));
}

static const FeatureField cell_fields[] = {{"index", FIELD_INTEGER}, {"area", FIELD_REAL}, {0}};

static void describe_cell(void *state, uint32_t cell, FeatureValue *values) {
    *values++ = feature_number(cell);
    *values = feature_number(((CityFeatures *)state)->city.cells[cell].area);
}

static const FeatureField lot_fields[] = {{"index", FIELD_INTEGER}, {"block", FIELD_INTEGER}, {0}};

static void describe_lot(void *state, uint32_t lot, FeatureValue *values) {
    *values++ = feature_number(lot);
    *values = feature_number(((CityFeatures *)state)->city.lot_blocks[lot]);
}

static const FeatureField building_fields[] = {{"index", FIELD_INTEGER},  {"lot", FIELD_INTEGER},
                                               {"height", FIELD_REAL},    {"use", FIELD_TEXT},
                                               {"levels", FIELD_INTEGER}, {0}};

static void describe_building(void *state, uint32_t building, FeatureValue *values) {
    const City *city = &((CityFeatures *)state)->city;
    *values++ = feature_number(building);
    *values++ = feature_number(city->building_lots[building]);
    *values++ = feature_number(city->building_heights[building]);
    *values++ = feature_text(land_use_name(city_building_use(city, building)));
    *values = feature_number(city_building_levels(city, building));
}

static const FeatureField water_fields[] = {{"index", FIELD_INTEGER}, {0}};

static void describe_water(void *state, uint32_t body, FeatureValue *values) {
    *values = feature_number(body);
}

static const FeatureField land_fields[] = {{"index", FIELD_INTEGER}, {"use", FIELD_TEXT}, {0}};

static void describe_land(void *state, uint32_t area, FeatureValue *values) {
    *values++ = feature_number(area);
    *values = feature_text(land_use_name(((CityFeatures *)state)->land_uses[area]));
}

static const FeatureField place_fields[] = {{"index", FIELD_INTEGER},
                                            {"name", FIELD_TEXT},
                                            {"x", FIELD_REAL},
                                            {"y", FIELD_REAL},
                                            {"population", FIELD_INTEGER},
                                            {"kind", FIELD_TEXT},
                                            {0}};

static void describe_place(void *state, uint32_t place, FeatureValue *values) {
    CityFeatures *features = state;
    const City *city = &features->city;
    features->name = city_place_name(city, place);
    *values++ = feature_number(place);
    *values++ = feature_text(features->name.text);
    *values++ = feature_number(city->spawn_points[2 * (size_t)place]);
    *values++ = feature_number(city->spawn_points[2 * (size_t)place + 1]);
    *values++ = feature_number(city_place_population(city, place));
    *values = feature_text(place_kind_name(city_place_kind(city, place)));
}

static Shapes polygon_shapes(const Polygons *polygons) {
    return (Shapes){(uint32_t)polygons->count, polygons->corners, .ring_starts = polygons->starts};
}

// Water and land have no shapes yet.
static FeatureTable table_of(const City *city, FeatureKind kind) {
    const Shapes roads = {(uint32_t)city->edge_count, city->positions, true, city->ends, .ring_size = 2};
    const Shapes blocks = {
        (uint32_t)city->block_count,       city->positions, true, city->ring_nodes, city->ring_starts,
        .shape_starts = city->block_starts};
    const Shapes places = {(uint32_t)city->spawn_point_count, city->spawn_points, .ring_size = 1};
    const char *name = city_feature_names[kind];
    const FeatureTable tables[] = {
        [FEATURES_ROADS] = {name, GEOMETRY_LINE, road_fields, describe_road, roads},
        [FEATURES_BLOCKS] = {name, GEOMETRY_POLYGON, block_fields, describe_block, blocks,
                             .has_reversed_holes = true},
        [FEATURES_CELLS] = {name, GEOMETRY_POLYGON, cell_fields, describe_cell,
                            polygon_shapes(&city->cell_outlines)},
        [FEATURES_LOTS] = {name, GEOMETRY_POLYGON, lot_fields, describe_lot, polygon_shapes(&city->lots)},
        [FEATURES_BUILDINGS] = {name, GEOMETRY_POLYGON, building_fields, describe_building,
                                polygon_shapes(&city->buildings)},
        [FEATURES_WATER] = {name, GEOMETRY_POLYGON, water_fields, describe_water},
        [FEATURES_LAND] = {name, GEOMETRY_POLYGON, land_fields, describe_land},
        [FEATURES_PLACES] = {name, GEOMETRY_POINT, place_fields, describe_place, places},
    };
    return tables[kind];
}

bool city_features_open(CityFeatures *features, Context *context, const Result *result, int64_t layers) {
    *features = (CityFeatures){city_of(result)};
    const City *city = &features->city;
    for (FeatureKind kind = 0; kind < FEATURE_KIND_COUNT; kind++) {
        if (!(layers >> kind & 1))
            continue;
        FeatureTable table = table_of(city, kind);
        if (kind == FEATURES_ROADS) {
            features->anchors = city_find_anchors(context, city);
        } else if (kind == FEATURES_WATER) {
            table.shapes = city_trace_water(context, city);
        } else if (kind == FEATURES_LAND) {
            table.shapes = city_trace_land(context, city);
            features->land_uses = table.shapes.tags;
        }
        features->tables[features->table_count++] = table;
    }
    return context_ok(context);
}

FeatureCounts city_features_count(const Result *result, int64_t layers) {
    City city = city_of(result);
    FeatureCounts counts = {0};
    for (FeatureKind kind = 0; kind < FEATURE_KIND_COUNT; kind++) {
        Shapes shapes = table_of(&city, kind).shapes;
        if (layers >> kind & 1 && shapes.count > 0) {
            counts.features += shapes.count;
            counts.positions += shape_first_corner(&shapes, shapes.count);
        }
    }
    if (layers & (1 << FEATURES_WATER | 1 << FEATURES_LAND))
        counts.memory = city_tracing_memory(&city);
    counts.positions += counts.memory / TRACING_BYTES_PER_POSITION;
    counts.memory += city_ways_memory(&city);
    return counts;
}

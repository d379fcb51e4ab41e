#include "engine/road/city.h"

#include <stdio.h>

#define WAY_STRAIGHTNESS 0.7F // the cosine of the sharpest turn that a way takes at a junction

static Polygons polygons_of(const Result *result, const char *starts, const char *corners) {
    size_t rows = result_rows(result, starts);
    return (Polygons){rows > 0 ? rows - 1 : 0, result_data(result, starts), result_data(result, corners)};
}

static Raster map_of(const Result *result, const char *name, Spot size) {
    const Array *array = result_find(result, name);
    return array ? raster_over(size, array->data, (int32_t)array->columns, (int32_t)array->rows)
                 : (Raster){0};
}

City city_of(const Result *result) {
    const double *figures = result_data(result, "figures");
    Spot size = spot(math_round(figures[FIGURE_WIDTH] * 100), math_round(figures[FIGURE_HEIGHT] * 100));
    return (City){
        .width = figures[FIGURE_WIDTH],
        .height = figures[FIGURE_HEIGHT],
        .figures = figures,
        .ground = {.size = size,
                   .maps = {[MAP_POPULATION] = map_of(result, "population", size),
                            [MAP_WATER] = map_of(result, "water", size),
                            [MAP_BLOCKADES] = map_of(result, "blockades", size),
                            [MAP_ELEVATION] = map_of(result, "elevation", size)}},
        .node_count = result_rows(result, "positions"),
        .edge_count = result_rows(result, "edges"),
        .block_count = result_rows(result, "block_areas"),
        .spawn_point_count = result_rows(result, "spawn_points"),
        .positions = result_data(result, "positions"),
        .ends = result_data(result, "edges"),
        .flags = result_data(result, "edge_flags"),
        .next = result_data(result, "next_half_edges"),
        .block_starts = result_data(result, "block_starts"),
        .ring_starts = result_data(result, "ring_starts"),
        .ring_nodes = result_data(result, "ring_nodes"),
        .block_areas = result_data(result, "block_areas"),
        .block_uses = result_data(result, "block_uses"),
        .spawn_points = result_data(result, "spawn_points"),
        .cell_outlines = polygons_of(result, "cell_starts", "cell_corners"),
        .lots = polygons_of(result, "lot_starts", "lot_corners"),
        .buildings = polygons_of(result, "building_starts", "building_corners"),
        .cells = result_data(result, "cells"),
        .lot_blocks = result_data(result, "lot_blocks"),
        .building_lots = result_data(result, "building_lots"),
        .building_heights = result_data(result, "building_heights"),
    };
}

double city_edge_length(const City *city, size_t edge) {
    const double *from = city_tail(city, (uint32_t)(2 * edge)),
                 *to = city_tail(city, (uint32_t)(2 * edge + 1));
    double x = to[0] - from[0], y = to[1] - from[1];
    return sqrt(x * x + y * y);
}

double city_half_width(const City *city, size_t edge) {
    return edge_half_width(city->flags[edge], (float)city->figures[FIGURE_STREET_LENGTH]);
}

const char *city_edge_kind(const City *city, size_t edge) {
    return city->flags[edge] & EDGE_HIGHWAY ? "highway" : "street";
}

Vec city_direction(const City *city, uint32_t half) {
    const double *from = city_tail(city, half), *to = city_tail(city, half ^ 1);
    return vec_unit(vec((float)(to[0] - from[0]), (float)(to[1] - from[1])), vec(1, 0));
}

// Of the other roads of its kind that leave the same node, the one most nearly opposite.
static uint32_t straightest_partner(const City *city, uint32_t half) {
    const uint8_t kind = EDGE_HIGHWAY | EDGE_BRIDGE;
    Vec own = city_direction(city, half);
    uint32_t best = ROAD_NONE, others = 0;
    float straightest = -2;
    for (uint32_t other = half_beside(city->next, half); other != half;
         other = half_beside(city->next, other)) {
        float straightness = -vec_dot(own, city_direction(city, other));
        others++;
        if ((city->flags[other / 2] ^ city->flags[half / 2]) & kind || straightness <= straightest)
            continue;
        best = other;
        straightest = straightness;
    }
    return others == 1 || straightest >= WAY_STRAIGHTNESS ? best : ROAD_NONE;
}

// The half-edge by which a way goes on, or ROAD_NONE where it ends.
static uint32_t way_next(const City *city, uint32_t half) {
    uint32_t partner = straightest_partner(city, half ^ 1);
    return partner != ROAD_NONE && straightest_partner(city, partner) == (half ^ 1) ? partner : ROAD_NONE;
}

void city_visit_ways(Context *context, const City *city, size_t most,
                     void (*visit)(void *state, const uint32_t *halves, size_t count), void *state) {
    uint32_t *halves = CONTEXT_NEW_HOST(context, uint32_t, most);
    uint8_t *is_done = CONTEXT_NEW_ZEROED(context, uint8_t, city->edge_count);
    for (uint32_t edge = 0; edge < city->edge_count && context->status == STATUS_OK; edge++) {
        if (is_done[edge])
            continue;
        uint32_t half = 2 * edge + 1; // walk back to where the way begins, or once round a ring
        for (uint32_t before; (before = way_next(city, half)) != ROAD_NONE && before / 2 != edge;)
            half = before;
        for (half ^= 1; half != ROAD_NONE && !is_done[half / 2];) {
            size_t count = 0;
            for (; count < most && half != ROAD_NONE && !is_done[half / 2]; half = way_next(city, half)) {
                is_done[half / 2] = 1;
                halves[count++] = half;
            }
            visit(state, halves, count);
        }
    }
    context_free(context, halves);
    context_free(context, is_done);
}

void city_way_name(const City *city, uint32_t first_half, char name[CITY_NAME_SIZE]) {
    static const char *const heads[] = {
        "Ash",  "Bell", "Birch", "Black", "Bridge", "Brook", "Castle", "Clay",  "Elm",   "Fair",  "Fern",
        "Fox",  "Glen", "Green", "Hazel", "High",   "Holm",  "King",   "Lark",  "Long",  "Marsh", "Mill",
        "Moor", "Oak",  "Pine",  "Red",   "Rose",   "Salt",  "Sand",   "Stone", "Thorn", "White"};
    static const char *const tails[] = {"",     "bank", "bury", "croft", "dale", "field", "ford", "gate",
                                        "land", "ley",  "mead", "mont",  "side", "ton",   "well", "wood"};
    static const char *const kinds[] = {"Street", "Street", "Lane",   "Way",
                                        "Road",   "Road",   "Avenue", "Boulevard"};
    uint64_t hash = random_hash(city->edge_count, first_half);
    uint8_t flags = city->flags[first_half / 2];
    const char *kind =
        flags & EDGE_BRIDGE ? "Bridge" : kinds[(flags & EDGE_HIGHWAY ? 4 : 0) + (hash >> 16) % 4];
    snprintf(name, CITY_NAME_SIZE, "%s%s %s", heads[hash % COUNT_OF(heads)],
             tails[(hash >> 8) % COUNT_OF(tails)], kind);
}

// The arrays' types and shapes are checked first, then each one's own values, and last how they fit together.
#include "api/types/road/steering/city_check.h"

#include "api/types/road/request.h"
#include "api/types/road/steering/road_list.h"
#include "engine/image/image.h"
#include "engine/road/city.h"

#define LEAST_RING 3
#define WORLD_SLACK 1.0 // metres by which a building's corner or a place may lie outside the world
#define FARTHEST_HEIGHT (10 * ROAD_MAX_HEIGHT)
#define LEAST_STREET_LENGTH 1.0
#define MOST_ROWS ((size_t)INT32_MAX / 2)

typedef enum {
    VALUES_ANY,
    VALUES_FINITE,
    VALUES_BELOW,            // whole numbers under `bound`
    VALUES_INDICES,          // of the rows of `target`
    VALUES_STARTS,           // from 0 to the rows of `target`, in steps of at least `bound`
    VALUES_STARTS_OF_STARTS, // likewise, but the target is starts too, and so has a row to spare
    VALUES_POINTS,           // x and y in the world, and perhaps a height
} ValueRule;

typedef struct {
    const char *name;
    ArrayType type;
    size_t columns;
    const char *beside; // the array that it has a row for each row of; NULL if it is free
    ValueRule rule;
    uint32_t bound;
    const char *target;
    const char *needed_by; // it may be absent if this one is; NULL if it must be there
} ArrayRule;

// An array that is its own `needed_by` is optional: 0.1.0 or a plain city lacks it.
// clang-format off
static const ArrayRule rules[] = {
    {"seed", ARRAY_U64, 0, .needed_by = "seed"},
    {"positions", ARRAY_F64, 3, NULL, VALUES_POINTS},
    {"edges", ARRAY_U32, 2, NULL, VALUES_INDICES, .target = "positions"},
    {"edge_flags", ARRAY_U8, 0, "edges", VALUES_BELOW, EDGE_STORED_FLAGS + 1},
    {"edge_classes", ARRAY_U8, 0, "edges", VALUES_BELOW, CLASS_COUNT, .needed_by = "edge_classes"},
    {"next_half_edges", ARRAY_U32, 2, "edges"},
    {"node_junctions", ARRAY_U8, 0, "positions", VALUES_BELOW, 2, .needed_by = "edge_roads"},
    {"edge_roads", ARRAY_U32, 0, "edges", .needed_by = "node_junctions"},
    {"given_roads", ARRAY_U32, 2, .needed_by = "edge_roads"},
    {"given_names", ARRAY_U8, 0, .needed_by = "given_names"},
    {"block_areas", ARRAY_F64, 0, NULL, VALUES_FINITE},
    {"block_uses", ARRAY_U8, 0, "block_areas", VALUES_BELOW, USE_COUNT},
    {"ring_nodes", ARRAY_U32, 0, NULL, VALUES_INDICES, .target = "positions"},
    {"ring_starts", ARRAY_U32, 0, NULL, VALUES_STARTS, LEAST_RING, "ring_nodes"},
    {"block_starts", ARRAY_U32, 0, "block_areas", VALUES_STARTS_OF_STARTS, 1, "ring_starts"},
    {"spawn_points", ARRAY_F64, 2, NULL, VALUES_POINTS},
    {"place_populations", ARRAY_U32, 0, "spawn_points", .needed_by = "place_populations"},
    {"cells", ARRAY_F64, 4, NULL, VALUES_FINITE},
    {"cell_corners", ARRAY_F64, 2, NULL, VALUES_POINTS},
    {"cell_starts", ARRAY_U32, 0, "cells", VALUES_STARTS, LEAST_RING, "cell_corners"},
    {"lot_blocks", ARRAY_U32, 0, NULL, VALUES_INDICES, 0, "block_areas", "lot_starts"},
    {"lot_corners", ARRAY_F64, 2, NULL, VALUES_POINTS, .needed_by = "lot_starts"},
    {"lot_starts", ARRAY_U32, 0, "lot_blocks", VALUES_STARTS, LEAST_RING, "lot_corners", "lot_blocks"},
    {"building_lots", ARRAY_U32, 0, NULL, VALUES_INDICES, 0, "lot_blocks", "building_starts"},
    {"building_corners", ARRAY_F64, 2, NULL, VALUES_POINTS, .needed_by = "building_starts"},
    {"building_starts", ARRAY_U32, 0, "building_lots", VALUES_STARTS, LEAST_RING, "building_corners", "building_lots"},
    {"building_heights", ARRAY_F64, 0, "building_lots", VALUES_FINITE, .needed_by = "building_starts"},
    {"building_uses", ARRAY_U8, 0, "building_lots", VALUES_BELOW, USE_COUNT, .needed_by = "building_uses"},
    {"building_levels", ARRAY_U8, 0, "building_lots", .needed_by = "building_levels"},
    {"map_system", ARRAY_U8, 0, .needed_by = "map_system"},
};
// clang-format on

static bool has_shape(const Result *result, const ArrayRule *rule) {
    const Array *array = result_find(result, rule->name);
    if (!array)
        return rule->needed_by && !result_find(result, rule->needed_by);
    size_t more = rule->rule == VALUES_STARTS || rule->rule == VALUES_STARTS_OF_STARTS;
    return array->type == rule->type && array->columns == rule->columns && array->rows <= MOST_ROWS &&
           (rule->beside ? array->rows == result_rows(result, rule->beside) + more : array->rows >= more);
}

static size_t value_count(const Array *array) {
    return array->rows * MAX(array->columns, 1);
}

static bool are_below(const Array *array, size_t bound) {
    for (size_t i = 0; i < value_count(array); i++)
        if ((array->type == ARRAY_U8 ? ((const uint8_t *)array->data)[i]
                                     : ((const uint32_t *)array->data)[i]) >= bound)
            return false;
    return true;
}

static bool are_within(const Array *array, double most) {
    for (size_t i = 0; i < value_count(array); i++)
        if (!(fabs(array->type == ARRAY_F32 ? ((const float *)array->data)[i]
                                            : ((const double *)array->data)[i]) <= most))
            return false;
    return true;
}

static bool are_starts(const Array *array, uint32_t least_step, size_t end) {
    const uint32_t *starts = array->data;
    for (size_t i = 1; i < array->rows; i++)
        if (starts[i] < (uint64_t)starts[i - 1] + least_step)
            return false;
    return starts[0] == 0 && starts[array->rows - 1] == end;
}

static bool are_points(const Array *array, const double *figures) {
    for (size_t row = 0; row < array->rows; row++) {
        const double *point = (const double *)array->data + row * array->columns;
        if (!(point[0] >= -WORLD_SLACK && point[0] <= figures[FIGURE_WIDTH] + WORLD_SLACK &&
              point[1] >= -WORLD_SLACK && point[1] <= figures[FIGURE_HEIGHT] + WORLD_SLACK) ||
            (array->columns > 2 && !(fabs(point[2]) <= FARTHEST_HEIGHT)))
            return false;
    }
    return true;
}

static bool has_values(const Result *result, const ArrayRule *rule) {
    const Array *array = result_find(result, rule->name);
    size_t targets = rule->target ? result_rows(result, rule->target) : 0;
    switch (array ? rule->rule : VALUES_ANY) {
    case VALUES_FINITE:
        return are_within(array, ROAD_MAX_WORLD * ROAD_MAX_WORLD);
    case VALUES_BELOW:
        return are_below(array, rule->bound);
    case VALUES_INDICES:
        return are_below(array, targets);
    case VALUES_STARTS:
        return are_starts(array, rule->bound, targets);
    case VALUES_STARTS_OF_STARTS:
        return are_starts(array, rule->bound, targets - 1);
    case VALUES_POINTS:
        return are_points(array, result_data(result, "figures"));
    case VALUES_ANY:
        break;
    }
    return true;
}

static bool has_figures(const Result *result) {
    const Array *array = result_find(result, "figures");
    if (!array || array->type != ARRAY_F64 || array->columns != 0 || array->rows < FIGURE_COUNT)
        return false;
    const double *figures = array->data;
    for (Figure figure = FIGURE_WIDTH; figure <= FIGURE_HEIGHT; figure++)
        if (!(figures[figure] >= ROAD_MIN_WORLD && figures[figure] <= ROAD_MAX_WORLD))
            return false;
    return figures[FIGURE_STREET_LENGTH] >= LEAST_STREET_LENGTH &&
           figures[FIGURE_STREET_LENGTH] <= ROAD_MAX_WORLD;
}

static bool is_map(const Array *array, ArrayType type) {
    return !array || (array->type == type && array->rows > 0 && array->columns > 0 &&
                      value_count(array) <= IMAGE_MAX_PIXELS &&
                      (type == ARRAY_U8 || are_within(array, FARTHEST_HEIGHT)));
}

static const char *find_damaged_array(const Result *result) {
    static const char *const byte_maps[] = {"population", "water", "blockades"};
    if (!has_figures(result))
        return "figures";
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (!has_shape(result, &rules[i]))
            return rules[i].name;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (!has_values(result, &rules[i]))
            return rules[i].name;
    for (size_t i = 0; i < COUNT_OF(byte_maps); i++)
        if (!is_map(result_find(result, byte_maps[i]), ARRAY_U8))
            return byte_maps[i];
    if (!is_map(result_find(result, "elevation"), ARRAY_F32))
        return "elevation";
    return result_find(result, "seed") && result_rows(result, "seed") != 1 ? "seed" : NULL;
}

static Spot node_spot(const City *city, size_t node) {
    return spot(math_round(100 * city->positions[3 * node]), math_round(100 * city->positions[3 * node + 1]));
}

static bool has_nodes_inside(const City *city) {
    for (size_t node = 0; node < city->node_count; node++)
        if (!ground_contains(&city->ground, node_spot(city, node)))
            return false;
    return true;
}

static bool has_proper_edges(const City *city) {
    for (size_t edge = 0; edge < city->edge_count; edge++) {
        uint32_t source = city->ends[2 * edge], target = city->ends[2 * edge + 1];
        if (source >= target || spot_equal(node_spot(city, source), node_spot(city, target)))
            return false;
    }
    return true;
}

// Each half-edge must be followed by one that leaves its head, and which follows no other.
static bool has_linked_halves(Context *context, const City *city) {
    size_t count = 2 * city->edge_count;
    uint8_t *is_followed = CONTEXT_NEW_ZEROED(context, uint8_t, count);
    for (size_t half = 0; half < count && is_followed; half++) {
        uint32_t next = city->next[half];
        if (next >= count || city->ends[next] != city->ends[half ^ 1] || is_followed[next]++)
            return false;
    }
    return true;
}

static bool has_even_crossings(Context *context, const City *city) {
    uint8_t *is_odd = city->junctions ? CONTEXT_NEW_ZEROED(context, uint8_t, city->node_count) : NULL;
    for (size_t half = 0; half < 2 * city->edge_count && is_odd; half++)
        is_odd[city->ends[half]] ^= 1;
    for (size_t node = 0; node < city->node_count && is_odd; node++)
        if (is_odd[node] && !city->junctions[node])
            return false;
    return true;
}

// No motorway is ever grown.
static bool has_known_roads(const City *city, size_t road_count) {
    for (size_t edge = 0; edge < city->edge_count; edge++) {
        uint32_t road = city->edge_roads ? city->edge_roads[edge] : ROAD_NONE;
        if (road == ROAD_NONE ? city_edge_class(city, edge) == CLASS_MOTORWAY : road >= road_count)
            return false;
    }
    return true;
}

static bool has_sound_names(const City *city, size_t road_count, size_t size) {
    if (size > 0 && city->given_names[size - 1] != '\0')
        return false;
    for (size_t road = 0; road < road_count; road++) {
        uint32_t name = city->given_roads[road].name;
        if (name != ROAD_NONE && (name >= size || !road_name_is_sound(city->given_names + name)))
            return false;
    }
    return true;
}

const char *city_find_damage(Context *context, const Result *result) {
    const char *damaged = find_damaged_array(result);
    if (damaged)
        return damaged;
    City city = city_of(result);
    size_t road_count = result_rows(result, "given_roads");
    uint64_t mark = context_mark(context);
    damaged = !has_nodes_inside(&city)                                                  ? "positions"
              : !has_proper_edges(&city)                                                ? "edges"
              : !has_linked_halves(context, &city)                                      ? "next_half_edges"
              : !has_even_crossings(context, &city)                                     ? "node_junctions"
              : !has_known_roads(&city, road_count)                                     ? "edge_roads"
              : !has_sound_names(&city, road_count, result_rows(result, "given_names")) ? "given_names"
                                                                                        : NULL;
    context_release(context, mark);
    return damaged;
}

// A road job's result, as its writers and their kernels read it.
#pragma once

#include "kernels/blocks/land_use.h"
#include "kernels/road/cells.h"
#include "kernels/road/faces.h"
#include "kernels/road/given.h"
#include "kernels/road/ground.h"
#include "kernels/road/place.h"

// The entries of the array `figures`. Stored results depend on their order, so add new ones at the end. A
// figure that does not apply is NaN.
typedef enum {
    FIGURE_WIDTH,
    FIGURE_HEIGHT,
    FIGURE_STREET_LENGTH,
    FIGURE_COMPONENTS,
    FIGURE_TOTAL_LENGTH,
    FIGURE_MEAN_DEGREE,
    FIGURE_DEAD_ENDS,
    FIGURE_FOUR_WAYS,
    FIGURE_MEAN_SEGMENT,
    FIGURE_CIRCUITY,
    FIGURE_ORDER,
    FIGURE_MEDIAN_BLOCK,
    FIGURE_SHARPEST,
    FIGURE_COUNT,
} Figure;

typedef struct {
    size_t count;
    const uint32_t *starts; // the first corner of each, and one more
    const double *corners;  // x and y
} Polygons;

typedef struct {
    double width, height, street_length;
    const double *figures;
    const double *height_range; // in host memory; NULL in a result of 0.1.0
    uint64_t seed;              // of the names and the fields, which are made up when they are shown
    Ground ground;
    size_t node_count, edge_count, block_count, spawn_point_count;
    const double *positions; // x, y, z
    const uint32_t *ends;    // half-edge h leaves node ends[h] and reaches ends[h ^ 1]
    const uint8_t *flags;
    const uint8_t *classes; // NULL in a result of 0.1.0
    // These four are NULL unless there are existing roads.
    const uint8_t *junctions; // for each node: 0 where roads cross without meeting, each going straight over
    const uint32_t *edge_roads; // for each edge: its GivenRoad, or ROAD_NONE if it was grown
    const GivenRoad *given_roads;
    const char *given_names;
    // This and the three arrays below are as in Faces.
    const uint32_t *next;
    const uint32_t *block_starts, *ring_starts, *ring_nodes;
    const double *block_areas;
    const uint8_t *block_uses;
    const double *spawn_points;        // the centres of the places
    const uint32_t *place_populations; // NULL in a result of 0.1.0
    Polygons cell_outlines, lots, buildings;
    const Cell *cells;
    const uint32_t *lot_blocks, *building_lots;
    const double *building_heights;
    const uint8_t *building_uses, *building_levels; // NULL in a result of 0.1.0
} City;

KERNEL_FN const double *city_tail(const City *city, uint32_t half) {
    return city->positions + 3 * (size_t)city->ends[half];
}

KERNEL_FN const double *polygon_corners(const Polygons *polygons, size_t index, uint32_t *count) {
    *count = polygons->starts[index + 1] - polygons->starts[index];
    return polygons->corners + 2 * (size_t)polygons->starts[index];
}

KERNEL_FN Vec city_direction(const City *city, uint32_t half) {
    const double *from = city_tail(city, half), *to = city_tail(city, half ^ 1);
    return vec_unit(vec((float)(to[0] - from[0]), (float)(to[1] - from[1])), vec(1, 0));
}

KERNEL_FN double city_edge_length(const City *city, size_t edge) {
    const double *from = city_tail(city, (uint32_t)(2 * edge)),
                 *to = city_tail(city, (uint32_t)(2 * edge + 1));
    double x = to[0] - from[0], y = to[1] - from[1];
    return sqrt(x * x + y * y);
}

KERNEL_FN RoadClass city_edge_class(const City *city, size_t edge) {
    if (city->classes)
        return (RoadClass)city->classes[edge];
    return city->flags[edge] & EDGE_HIGHWAY ? CLASS_PRIMARY : CLASS_RESIDENTIAL;
}

KERNEL_FN double city_half_width(const City *city, size_t edge) {
    return class_half_width(city_edge_class(city, edge), (float)city->street_length);
}

KERNEL_FN LandUse city_building_use(const City *city, size_t building) {
    return city->building_uses ? (LandUse)city->building_uses[building] : USE_RESIDENTIAL;
}

KERNEL_FN uint32_t city_place_population(const City *city, size_t place) {
    return city->place_populations ? city->place_populations[place] : (uint32_t)TOWN_PEOPLE;
}

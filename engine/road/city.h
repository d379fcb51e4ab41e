// A road job's result, as its writers read it.
#pragma once

#include "engine/result.h"
#include "kernels/road/districts.h"
#include "kernels/road/survey.h"

// The entries of the array `figures`. They are stored, so add at the end. NaN where one does not apply.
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
    double width, height;
    const double *figures;
    Ground ground;
    size_t node_count, edge_count, block_count, spawn_point_count;
    const double *positions; // x, y, z
    const uint32_t *ends;    // half-edge h leaves node ends[h] and reaches ends[h ^ 1]
    const uint8_t *flags;
    const uint32_t *next; // as in Faces, like the next three
    const uint32_t *block_starts, *ring_starts, *ring_nodes;
    const double *block_areas;
    const uint8_t *block_uses;
    const double *spawn_points;
    Polygons cell_outlines, lots, buildings;
    const Cell *cells;
    const uint32_t *lot_blocks, *building_lots;
    const double *building_heights;
} City;

City city_of(const Result *result);

static inline const double *city_tail(const City *city, uint32_t half) {
    return city->positions + 3 * (size_t)city->ends[half];
}

static inline const double *polygon_corners(const Polygons *polygons, size_t index, uint32_t *count) {
    *count = polygons->starts[index + 1] - polygons->starts[index];
    return polygons->corners + 2 * (size_t)polygons->starts[index];
}

Vec city_direction(const City *city, uint32_t half);
double city_edge_length(const City *city, size_t edge);
double city_half_width(const City *city, size_t edge);
const char *city_edge_kind(const City *city, size_t edge);

// A way is a road as a driver would name it: edges of one kind that go on as straight as they can.
// Calls `visit` with the half-edges of each way, cut into pieces of `most` if it has more.
void city_visit_ways(Context *context, const City *city, size_t most,
                     void (*visit)(void *state, const uint32_t *halves, size_t count), void *state);

#define CITY_NAME_SIZE 32

// An invented name for the way that begins with a half-edge.
void city_way_name(const City *city, uint32_t first_half, char name[CITY_NAME_SIZE]);

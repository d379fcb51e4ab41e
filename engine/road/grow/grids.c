#include "engine/road/grow/grids.h"

#define FINE_PIXEL 31.25    // metres
#define COARSE_PIXEL 78.125 // metres
#define WELD_CELL 80.0      // metres
#define SMALL_WORLD 2500.0  // metres; a smaller one gets finer pixels, so that it is still many across

#define MAX_MAP_PIXELS 100e6
#define MAX_INDEX_CELLS 6e6
#define MAX_CLAIM_CELLS 48e6
#define MAX_TERRAIN_CELLS 16e6

// Routes are planned over about so many cells from side to side, within limits in metres. Finer cells find
// tighter hairpins and narrower passes.
#define TERRAIN_CELLS_ACROSS 100.0
#define FINEST_TERRAIN 25.0
#define COARSEST_TERRAIN 110.0

// The cells of the index, and those of the claims, as shares of the lengths that the roads grow by.
#define HIGHWAY_INDEX_CELL 0.2 // of the branching distance
#define STREET_INDEX_CELL 1.2
#define HIGHWAY_CLAIM_CELL 0.6
#define STREET_CLAIM_CELL 0.33

// A network of highways alone has an edge for every 60 fine pixels or so.
#define PIXELS_PER_EDGE 100.0
#define LEAST_PIXEL_LIMIT 2e6 // so no world of up to 44 km by 44 km is sparse

Spot road_world_size(const RoadParams *params) {
    return spot(math_floor(params->world_width * 100 + 1e-6), math_floor(params->world_height * 100 + 1e-6));
}

// The most pixels that the request's edges can make use of.
static double useful_pixels(const RoadParams *params) {
    return MAX(PIXELS_PER_EDGE * (double)params->max_edges, LEAST_PIXEL_LIMIT);
}

double road_coarsening(const RoadParams *params) {
    double pixels = params->world_width * params->world_height / (FINE_PIXEL * FINE_PIXEL);
    double excess = MIN(pixels, MAX_MAP_PIXELS) / useful_pixels(params);
    return excess > 1 ? sqrt(excess) : 1;
}

static GridShape shape_of(const RoadParams *params, double cell_metres, double most_cells) {
    if (road_coarsening(params) > 1)
        most_cells *= useful_pixels(params) / MAX_MAP_PIXELS;
    Spot size = road_world_size(params);
    double cell = MAX(cell_metres * 100, sqrt((double)size.x * size.y / most_cells));
    return (GridShape){(int32_t)((size.x - 1) / cell) + 1, (int32_t)((size.y - 1) / cell) + 1,
                       (uint64_t)(4294967296.0 / cell)};
}

static GridShape map_shape(const RoadParams *params, double pixel) {
    double longer = MAX(params->world_width, params->world_height);
    return shape_of(params, pixel * MIN(longer / SMALL_WORLD, 1), MAX_MAP_PIXELS);
}

GridShape road_fine_map_shape(const RoadParams *params) {
    return map_shape(params, FINE_PIXEL);
}

GridShape road_coarse_map_shape(const RoadParams *params) {
    return map_shape(params, COARSE_PIXEL);
}

GridShape road_served_shape(const RoadParams *params) {
    return shape_of(params, road_rules(params).branching_distance / 4, MAX_MAP_PIXELS);
}

GridShape road_terrain_shape(const RoadParams *params) {
    double cell = sqrt(params->world_width * params->world_height) / TERRAIN_CELLS_ACROSS;
    cell = MAX(CLAMP(cell, FINEST_TERRAIN, COARSEST_TERRAIN), 2 * params->min_road_length);
    return shape_of(params, cell, MAX_TERRAIN_CELLS);
}

GridShape road_grain_shape(const RoadParams *params) {
    return shape_of(params, road_rules(params).branching_distance, MAX_INDEX_CELLS);
}

GridShape road_weld_shape(const RoadParams *params) {
    return shape_of(params, WELD_CELL, MAX_INDEX_CELLS);
}

GridShape road_index_shape(const RoadParams *params, RoadKind kind) {
    Rules rules = road_rules(params);
    double highway_cell = MAX(HIGHWAY_INDEX_CELL * rules.branching_distance, rules.highway_length);
    return shape_of(params, kind == ROAD_HIGHWAY ? highway_cell : STREET_INDEX_CELL * rules.street_length,
                    MAX_INDEX_CELLS);
}

GridShape road_claims_shape(const RoadParams *params, RoadKind kind) {
    Rules rules = road_rules(params);
    double cell = kind == ROAD_HIGHWAY ? HIGHWAY_CLAIM_CELL * rules.highway_length
                                       : STREET_CLAIM_CELL * rules.street_length;
    return shape_of(params, MAX(cell, rules.min_length), MAX_CLAIM_CELLS);
}

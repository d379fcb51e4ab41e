// The factors here are fitted to real runs, and tests/unit/types/test_estimates.c holds them to those.
#include "engine/road/estimate.h"

#include "engine/road/grow/grids.h"
#include "kernels/road/edge_grid.h"

#define MARGIN 1.4           // so that an estimate is seldom too low
#define EDGES_PER_COUNT 1.5  // for each of the WorldCounts, over a whole invented landscape
#define TOWN_DENSITY 1.8     // of the roads in a town, beside those of a whole invented landscape
#define TOWN_AREA 5e6        // square metres; so much of the middle of an invented world is all town
#define LOTS_PER_METRE 0.055 // of road, for streets of full width

// Bytes for each thing. What growth sets aside at its start goes by road_generous_edges.
enum {
    ROOM_PER_GENEROUS_EDGE = 75,
    SEEDS_PER_HIGHWAY_EDGE = 1100,
    SORTING_PER_EDGE = 80,
    FACES_PER_EDGE = 200,
    RESULT_PER_EDGE = 50,
    RESULT_PER_LOT = 150,
    FIXED_BYTES = 1 << 18,
};

// How many highway segments and how many blocks fit the world, if they are laid in one direction at their
// usual spacing. A city's edges are in proportion to these.
typedef struct {
    double highway_segments, blocks;
} WorldCounts;

static WorldCounts count_world(const RoadParams *params) {
    Rules rules = road_rules(params);
    double area = params->world_width * params->world_height;
    return (WorldCounts){
        .highway_segments = area / (rules.highway_length * rules.branching_distance),
        .blocks = params->max_street_derivation > 0 ? area / (rules.street_length * rules.street_length) : 0,
    };
}

double road_generous_edges(const RoadParams *params) {
    WorldCounts counts = count_world(params);
    return MIN(3.5 * counts.highway_segments + 5 * counts.blocks + 100, (double)params->max_edges);
}

typedef struct {
    double highways, streets;
} EdgeCounts;

// Highways grow first, so it is the streets that `max_edges` cuts short.
static EdgeCounts usual_edges(const RoadParams *params, bool has_maps) {
    WorldCounts counts = count_world(params);
    double town_share = has_maps ? 1 : MIN(TOWN_AREA / (params->world_width * params->world_height), 1);
    double per_count = EDGES_PER_COUNT * math_mix(1, TOWN_DENSITY, town_share),
           most = (double)params->max_edges;
    double highways = MIN(per_count * counts.highway_segments, most);
    return (EdgeCounts){highways, MIN(per_count * counts.blocks, most - highways)};
}

// A street's edge is about two thirds of `street_length` long. Narrow streets have narrow lots.
static double usual_lots(const RoadParams *params, EdgeCounts edges) {
    Rules rules = road_rules(params);
    double metres = edges.highways * rules.highway_length + edges.streets * rules.street_length * 2 / 3;
    return MIN(metres * LOTS_PER_METRE / edge_width_scale(rules.street_length), ROAD_MAX_LOTS);
}

static double grid_bytes(const RoadParams *params, RoadKind kind) {
    return (double)(sizeof(uint64_t) * grid_shape_cells(road_claims_shape(params, kind)) +
                    sizeof(GridCell) * grid_shape_cells(road_index_shape(params, kind)));
}

static double growth_bytes(const RoadParams *params, EdgeCounts edges) {
    double highways = grid_bytes(params, ROAD_HIGHWAY) + FACES_PER_EDGE * edges.highways +
                      ROOM_PER_GENEROUS_EDGE * road_generous_edges(params) / ROAD_HIGHWAY_SHARE;
    double streets = grid_bytes(params, ROAD_STREET) + ROOM_PER_GENEROUS_EDGE * road_generous_edges(params) +
                     SEEDS_PER_HIGHWAY_EDGE * edges.highways + SORTING_PER_EDGE * edges.streets;
    return edges.streets > 0 ? MAX(highways, streets) : highways;
}

RoadSize road_guess_size(const RoadParams *params, bool has_maps) {
    EdgeCounts counts = usual_edges(params, has_maps);
    double edges = counts.highways + counts.streets,
           lots = params->buildings ? usual_lots(params, counts) : 0;
    double fine = (double)grid_shape_cells(road_fine_map_shape(params));
    double coarse = (double)grid_shape_cells(road_coarse_map_shape(params));
    // Invented water and woods are fine bytes, population coarse bytes, and elevation coarse floats.
    double stored_maps = has_maps ? coarse : 2 * fine + (1 + sizeof(float)) * coarse;
    double shore = 2 * fine;
    double storing = (FACES_PER_EDGE + RESULT_PER_EDGE) * edges + RESULT_PER_LOT * lots;
    double peak = stored_maps + shore + MAX(growth_bytes(params, counts), storing);
    return (RoadSize){
        .edges = edges,
        .lots = lots,
        .map_pixels = fine,
        .work_bytes = (size_t)(MARGIN * peak) + FIXED_BYTES,
        .result_bytes = (size_t)(MARGIN * (stored_maps + RESULT_PER_EDGE * edges + RESULT_PER_LOT * lots)),
    };
}

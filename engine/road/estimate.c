// The factors here are fitted to real runs, and tests/unit/types/test_estimates.c holds them to those.
#include "engine/road/estimate.h"

#include "engine/road/grow/grids.h"
#include "engine/road/land/plan.h"
#include "kernels/road/edge_grid.h"

#define MARGIN 1.4 // so that an estimate is seldom too low
// Edges for each of the WorldCounts.
#define EDGES_PER_TOWN_SEGMENT 3.8
#define EDGES_PER_BLOCK 2.0
#define COLLECTOR_SHARE 0.12        // of the streets
#define COUNTRY_ROAD_DENSITY 2.5e-3 // metres of road on a square metre
#define LOTS_PER_METRE 0.055        // of road in a town, for streets of full width

// Bytes for each thing. What growth sets aside at its start goes by road_generous_edges.
enum {
    ROOM_PER_GENEROUS_EDGE = 55,
    SEEDS_PER_HIGHWAY_EDGE = 250,
    TIPS_PER_SOWING_EDGE = 420,
    SORTING_PER_EDGE = 80,
    FACES_PER_EDGE = 200,
    ROUTING_PER_CELL = 50,
    RESULT_PER_EDGE = 50,
    RESULT_PER_LOT = 150,
    FIXED_BYTES = 1 << 20,
};

// How many highway segments and how many blocks fit the built land, if they are laid in one direction at
// their usual spacing, and how many segments the country's roads have. A city's edges follow from these.
typedef struct {
    double town_segments, blocks, country_segments;
} WorldCounts;

// Nothing is known of the user's population yet, so it is taken to fill the world.
static WorldCounts count_world(const RoadParams *params) {
    Rules rules = road_rules(params);
    double area = params->world_width * params->world_height;
    double built = params->has_population ? area : area * road_urban_share(params);
    return (WorldCounts){
        .town_segments = built / (rules.highway_length * rules.branching_distance),
        .blocks = params->max_street_derivation > 0 ? built / (rules.street_length * rules.street_length) : 0,
        .country_segments = (area - built) * COUNTRY_ROAD_DENSITY / rules.highway_length,
    };
}

double road_generous_edges(const RoadParams *params) {
    WorldCounts counts = count_world(params);
    double edges = 5 * counts.town_segments + 4 * counts.blocks + 2 * counts.country_segments + 100;
    return MIN(edges, (double)params->max_edges);
}

typedef struct {
    double highways, streets;
    double town_highways; // those among the highways that have lots beside them
    double sowing;        // those and the collectors, from which the other streets set out
} EdgeCounts;

// Highways grow first, so it is the streets that `max_edges` cuts short.
static EdgeCounts usual_edges(const RoadParams *params) {
    WorldCounts counts = count_world(params);
    double most = (double)params->max_edges,
           in_towns = MIN(EDGES_PER_TOWN_SEGMENT * counts.town_segments, most);
    double highways = MIN(in_towns + counts.country_segments, most);
    double streets = EDGES_PER_BLOCK * counts.blocks;
    return (EdgeCounts){highways, MIN(streets, most - highways), in_towns,
                        MIN(in_towns + COLLECTOR_SHARE * streets, most)};
}

// An edge is about two thirds of its usual length. Narrow streets have narrow lots.
static double usual_lots(const RoadParams *params, EdgeCounts edges) {
    Rules rules = road_rules(params);
    double metres =
        (edges.town_highways * rules.highway_length + edges.streets * rules.street_length) * 2 / 3;
    return MIN(metres * LOTS_PER_METRE / edge_width_scale(rules.street_length), ROAD_MAX_LOTS);
}

static double grid_bytes(const RoadParams *params, RoadKind kind) {
    return (double)(sizeof(uint64_t) * grid_shape_cells(road_claims_shape(params, kind)) +
                    sizeof(GridCell) * grid_shape_cells(road_index_shape(params, kind)));
}

static double growth_bytes(const RoadParams *params, EdgeCounts edges) {
    double highways = grid_bytes(params, ROAD_HIGHWAY) +
                      ROUTING_PER_CELL * (double)grid_shape_cells(road_terrain_shape(params)) +
                      FACES_PER_EDGE * edges.highways +
                      ROOM_PER_GENEROUS_EDGE * road_generous_edges(params) / ROAD_EDGES_PER_HIGHWAY_EDGE;
    double streets = grid_bytes(params, ROAD_STREET) + ROOM_PER_GENEROUS_EDGE * road_generous_edges(params) +
                     SEEDS_PER_HIGHWAY_EDGE * edges.highways + TIPS_PER_SOWING_EDGE * edges.sowing +
                     SORTING_PER_EDGE * edges.streets;
    return edges.streets > 0 ? MAX(highways, streets) : highways;
}

RoadSize road_guess_size(const RoadParams *params, bool has_maps) {
    EdgeCounts counts = usual_edges(params);
    double edges = counts.highways + counts.streets,
           lots = params->buildings ? usual_lots(params, counts) : 0;
    double fine = (double)grid_shape_cells(road_fine_map_shape(params));
    double coarse = (double)grid_shape_cells(road_coarse_map_shape(params));
    // Invented water and woods are fine bytes, population coarse bytes, and elevation coarse floats.
    double stored_maps =
        road_has_landscape(params, has_maps) ? 2 * fine + (1 + sizeof(float)) * coarse : coarse;
    double shore = 2 * fine;
    double storing = (FACES_PER_EDGE + RESULT_PER_EDGE) * edges + RESULT_PER_LOT * lots;
    double settling = sizeof(float) * coarse; // the places' claims, and then the woodiness
    double peak = stored_maps + shore + MAX(MAX(growth_bytes(params, counts), storing), settling);
    return (RoadSize){
        .edges = edges,
        .lots = lots,
        .map_pixels = fine,
        .routing_cells = (double)grid_shape_cells(road_terrain_shape(params)),
        .work_bytes = (size_t)(MARGIN * peak) + FIXED_BYTES,
        .result_bytes = (size_t)(MARGIN * (stored_maps + RESULT_PER_EDGE * edges + RESULT_PER_LOT * lots)),
    };
}

double road_painted_pixels(const RoadParams *params) {
    double refined = params->world_width * params->world_height / (PAINTED_PIXEL * PAINTED_PIXEL);
    return MAX(MIN(refined, MOST_REFINED_PIXELS), (double)grid_shape_cells(road_fine_map_shape(params)));
}

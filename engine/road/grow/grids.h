// The shapes of the grids that are laid over the world: its maps, the index of edges and the claims.
//
// A grid's cells have the size that suits the roads, but each kind of grid has a limit on its cells, and in
// a very large world they grow to keep within it. The limits are lower for a sparse world: one so large
// that `max_edges` could not cover it even with highways. Its time and size then follow its roads.
#pragma once

#include "engine/road/params.h"

typedef enum {
    ROAD_HIGHWAY,
    ROAD_STREET,
} RoadKind;

typedef struct {
    int32_t columns, rows;
    uint64_t scale; // as in EdgeGrid
} GridShape;

static inline size_t grid_shape_cells(GridShape shape) {
    return (size_t)shape.columns * (size_t)shape.rows;
}

// The world's north-east corner. It is rounded down, so that no node lies outside the world as asked for.
Spot road_world_size(const RoadParams *params);

// Invented water and woods, and the distance to the shore.
GridShape road_fine_map_shape(const RoadParams *params);

// Invented population and elevation.
GridShape road_coarse_map_shape(const RoadParams *params);

// Painted water and blockades have pixels of about this many metres, but no map is cut into more than so
// many.
#define PAINTED_PIXEL 5.1
#define MOST_REFINED_PIXELS 16e6

// The map of where highways already serve the people.
GridShape road_served_shape(const RoadParams *params);

// The cells over which routes are planned.
GridShape road_terrain_shape(const RoadParams *params);

// The directions of the main roads.
GridShape road_grain_shape(const RoadParams *params);

// The index in which existing roads look for each other.
GridShape road_weld_shape(const RoadParams *params);

GridShape road_index_shape(const RoadParams *params, RoadKind kind);
GridShape road_claims_shape(const RoadParams *params, RoadKind kind);

// How many times wider than usual the pixels of a sparse world are; 1 for any other world.
double road_coarsening(const RoadParams *params);

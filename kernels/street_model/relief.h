// The ground of the street model: a lattice of graded heights, and the triangles that stand in for it.
//
// The lattice is fixed to the world, and is cut into tiles. Each tile is two right triangles, and a triangle
// is halved across its long side for as long as it strays from the lattice (Evans, Kirkpatrick and Townsend,
// "Right-triangulated irregular networks", 2001). The two triangles that share a long side are halved
// together, so there are no cracks. A tile's triangles depend only on the tiles next to it.
#pragma once

#include "kernels/city_model/terrain.h"
#include "kernels/street_model/grading.h"

enum {
    TILE_SQUARES = 8,                       // along a side
    TILE_HALVINGS = 6,                      // from half a tile to half a square
    TILE_SIDE = TILE_SQUARES * GROUND_STEP, // metres
};

typedef struct {
    Terrain lattice; // with `heights`, and `uses` of all blocks
    float *waters;   // this and the next two are for each corner; see GroundSample
    float *ceilings;
    uint8_t *is_split; // whether the long side that it is the middle of is halved
} Relief;

typedef struct {
    int column, row;
} LatticeCorner;

// Counter-clockwise, with the right angle at `apex`.
typedef struct {
    LatticeCorner from, to, apex;
} Facet;

KERNEL_FN LatticeCorner lattice_corner(int column, int row) {
    LatticeCorner corner = {column, row};
    return corner;
}

KERNEL_FN uint32_t relief_index(const Relief *relief, LatticeCorner corner) {
    return terrain_corner(&relief->lattice, corner.column, corner.row);
}

KERNEL_FN float relief_corner_height(const Relief *relief, LatticeCorner corner) {
    return relief->lattice.heights[relief_index(relief, corner)];
}

// The south-east or the north-west half of the tile with this south-west corner.
KERNEL_FN Facet facet_of_tile(int column, int row, bool is_north_west) {
    LatticeCorner low = {column, row}, high = {column + TILE_SQUARES, row + TILE_SQUARES};
    Facet south_east = {high, low, {high.column, row}}, north_west = {low, high, {column, high.row}};
    return is_north_west ? north_west : south_east;
}

KERNEL_FN LatticeCorner facet_middle(Facet facet) {
    return lattice_corner((facet.from.column + facet.to.column) / 2, (facet.from.row + facet.to.row) / 2);
}

// The half that has `from`, or else the one that has `to`.
KERNEL_FN Facet facet_half(Facet facet, bool has_to) {
    Facet first = {facet.apex, facet.from, facet_middle(facet)},
          second = {facet.to, facet.apex, facet_middle(facet)};
    return has_to ? second : first;
}

KERNEL_FN bool relief_splits(const Relief *relief, Facet facet, int halvings) {
    return halvings < TILE_HALVINGS && relief->is_split[relief_index(relief, facet_middle(facet))];
}

// The share that `from`, and then `to`, has in a point of the lattice's plane.
KERNEL_FN Vec facet_shares(Facet facet, double column, double row) {
    Vec first = vec((float)(facet.from.column - facet.apex.column), (float)(facet.from.row - facet.apex.row));
    Vec point = vec((float)(column - facet.apex.column), (float)(row - facet.apex.row));
    return vec_scale(vec_in_frame(point, first), 1 / vec_dot(first, first));
}

KERNEL_FN float facet_height(const Relief *relief, Facet facet, Vec shares) {
    float apex = relief_corner_height(relief, facet.apex);
    return apex + shares.x * (relief_corner_height(relief, facet.from) - apex) +
           shares.y * (relief_corner_height(relief, facet.to) - apex);
}

// The height of the triangles. A point beyond the lattice moves to its edge.
KERNEL_FN float relief_height(const Relief *relief, double x, double y) {
    const Terrain *lattice = &relief->lattice;
    double column = CLAMP((x - lattice->low[0]) / GROUND_STEP, 0.0, (double)lattice->columns);
    double row = CLAMP((y - lattice->low[1]) / GROUND_STEP, 0.0, (double)lattice->rows);
    int west = MIN((int)column, lattice->columns - 1) / TILE_SQUARES * TILE_SQUARES;
    int south = MIN((int)row, lattice->rows - 1) / TILE_SQUARES * TILE_SQUARES;
    Facet facet = facet_of_tile(west, south, row - south > column - west);
    Vec shares = facet_shares(facet, column, row);
    for (int halvings = 0; relief_splits(relief, facet, halvings); halvings++) {
        facet = facet_half(facet, shares.y > shares.x);
        shares = facet_shares(facet, column, row);
    }
    return facet_height(relief, facet, shares);
}

KERNEL_FN uint32_t relief_nearest(const Relief *relief, double x, double y) {
    const Terrain *lattice = &relief->lattice;
    return terrain_corner(lattice,
                          raster_clamp((x - lattice->low[0]) / lattice->step_x + 0.5, lattice->columns + 1),
                          raster_clamp((y - lattice->low[1]) / lattice->step_y + 0.5, lattice->rows + 1));
}

typedef struct {
    Ground ground;
    RoadGrid grid;
    const Arm *arms;
    Relief relief;
    int reach; // of the long sides that are being judged: squares from the middle to an end, along an axis
    bool is_diagonal; // whether those sides are diagonals
} ReliefArgs;

KERNEL_DECLARE(street_grade_ground, ReliefArgs); // for each corner

// For each square of 2 * `reach` squares a side, in a grid with one more column and row. The shortest sides
// come first.
KERNEL_DECLARE(street_judge_sides, ReliefArgs);

// A brain coral's maze, by Gray and Scott's reaction and diffusion (Pearson 1993) on a hemisphere.
//
// The hemisphere is a square grid in stereographic projection, which keeps angles. So it is enough to let the
// two substances spread faster where the cells are smaller.
#pragma once

#include "kernels/math/math.h"

#define MAZE_REACH 1.06F // from the middle of the grid to a side, where the equator is at 1

typedef struct {
    float food, ridge;
} MazeCell;

typedef struct {
    int32_t side;
    uint32_t steps; // even
    uint64_t seed;
    MazeCell *cells, *spare;
    float *spreads; // how fast the food spreads in each cell
} MazeArgs;

// Where a column or a row is on the projection.
KERNEL_FN float maze_place(int32_t side, float cell) {
    return MAZE_REACH * (2 * cell / (float)(side - 1) - 1);
}

KERNEL_DECLARE(maze_grow, MazeArgs); // for each cell

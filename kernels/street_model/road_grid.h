// A grid that lists, for each cell, the edges above ground whose earthworks can reach it. A cell's list is in
// no fixed order, so its readers may only take a least, a greatest or an "any" over it.
#pragma once

#include "kernels/city_model/extent.h"
#include "kernels/street_model/arms.h"

#define ROAD_GRID_REACH 26.0F // metres beyond the back of a pavement

typedef struct {
    double low[2], side; // of a cell
    int columns, rows;
    uint32_t *starts; // for each cell, and one more
    uint32_t *edges;
} RoadGrid;

typedef struct {
    const uint32_t *edges;
    uint32_t count;
} NearEdges;

KERNEL_FN int road_grid_column(const RoadGrid *grid, double x) {
    return raster_clamp((x - grid->low[0]) / grid->side, grid->columns);
}

KERNEL_FN int road_grid_row(const RoadGrid *grid, double y) {
    return raster_clamp((y - grid->low[1]) / grid->side, grid->rows);
}

KERNEL_FN NearEdges road_grid_near(const RoadGrid *grid, double x, double y) {
    const uint32_t *start = &grid->starts[road_grid_row(grid, y) * grid->columns + road_grid_column(grid, x)];
    NearEdges near = {grid->edges + start[0], start[1] - start[0]};
    return near;
}

typedef struct {
    RoadGrid grid;
    const Arm *arms;
    uint32_t *counts; // for each cell; it starts as zeros
} RoadGridArgs;

// For each edge. It only counts while the grid has no `edges`.
KERNEL_DECLARE(street_list_edges, RoadGridArgs);

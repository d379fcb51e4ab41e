#include "kernels/street_model/road_grid.h"

#define HALF_DIAGONAL 0.71 // of a cell, in sides

KERNEL_FN void list_in_cell(const RoadGridArgs *a, uint32_t edge, int column, int row) {
    int cell = row * a->grid.columns + column;
    uint32_t place = atomic_add_u32(&a->counts[cell], 1);
    if (a->grid.edges)
        a->grid.edges[a->grid.starts[cell] + place] = edge;
}

KERNEL_HEAVY(street_list_edges, RoadGridArgs) {
    const RoadGrid *grid = &a->grid;
    const Arm *arm = &a->arms[2 * (size_t)i], *back = arm + 1;
    if (arm->degree == 0)
        return;
    double reach = arm->half_width + PAVEMENT_WIDTH + ROAD_GRID_REACH;
    Extent box = extent_widen(extent_with(extent_around(arm->x, arm->y), back->x, back->y), reach);
    int west = road_grid_column(grid, box.low[0]), east = road_grid_column(grid, box.high[0]);
    for (int row = road_grid_row(grid, box.low[1]); row <= road_grid_row(grid, box.high[1]); row++)
        for (int column = west; column <= east; column++) {
            Vec middle = arm_frame(arm, grid->low[0] + (column + 0.5) * grid->side,
                                   grid->low[1] + (row + 0.5) * grid->side);
            if (arm_distance(arm, middle) <= reach + HALF_DIAGONAL * grid->side)
                list_in_cell(a, i, column, row);
        }
}

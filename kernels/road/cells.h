// Measures the faces between roads: the cells between highways, and later the neighbourhoods between
// arteries.
#pragma once

#include "kernels/road/faces.h"

// A row of the result's `cells`.
typedef struct {
    double area;
    double centroid_x, centroid_y;
    double axis; // degrees from 0 to 180: the long side of the smallest enclosing rectangle
} Cell;

typedef struct {
    Graph graph;
    Faces faces;
    double least_area; // of a cell that gets streets
    Cell *cells;
    Spot *hull_room;          // two for each node of each ring
    uint32_t *outline_starts; // for each cell, and one more
    double *outlines;         // x and y in metres
} CellArgs;

// For each cell. Leaves the number of its corners in `outline_starts`, for a scan.
KERNEL_DECLARE(road_measure_cells, CellArgs);
KERNEL_DECLARE(road_outline_cells, CellArgs);    // for each cell
KERNEL_DECLARE(road_mark_small_cells, CellArgs); // for each half-edge
KERNEL_DECLARE(road_prune_streets, CellArgs);    // for each edge

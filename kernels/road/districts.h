// The step from highways to streets. It measures each cell between the highways, and puts districts and the
// seeds of streets along its sides.
#pragma once

#include "kernels/road/faces.h"
#include "kernels/road/ground.h"
#include "kernels/road/place.h"
#include "kernels/road/rules.h"
#include "kernels/road/tip.h"

// A row of the result's `cells`.
typedef struct {
    double area;
    double centroid_x, centroid_y;
    double axis; // degrees from 0 to 180: the long side of the smallest enclosing rectangle
} Cell;

typedef struct {
    Rules rules;
    Ground ground;
    Graph graph;
    Faces faces;
    const Place *places;
    Cell *cells;
    Spot *hull_room; // two for each node of each ring
    uint32_t *cell_towns;
    uint32_t *outline_starts; // for each cell, and one more
    double *outlines;         // x and y in metres
    District *districts;      // for each half-edge
    Tip *seeds;
    uint32_t *seed_count;
} DistrictArgs;

// For each cell. Leaves the number of its corners in `outline_starts`, for a scan.
KERNEL_DECLARE(road_measure_cells, DistrictArgs);
KERNEL_DECLARE(road_outline_cells, DistrictArgs);   // for each cell
KERNEL_DECLARE(road_find_cell_towns, DistrictArgs); // for each half-edge, like the next
KERNEL_DECLARE(road_sow_streets, DistrictArgs);

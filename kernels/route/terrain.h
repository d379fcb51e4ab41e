// The ground as routes see it: a coarse grid of cells, and the steps that a road can take between their
// centres. It is surveyed once, and serves every tier of routes.
#pragma once

#include "kernels/road/ground.h"
#include "kernels/road/rules.h"

// The eight neighbours and the eight knight's moves. With fewer headings a steep slope would have none that
// is near enough to its contours.
#define ROUTE_HEADINGS 16

enum {
    STRIDE_NONE,
    STRIDE_PLAIN, // anything above this is a bridge, which is so many steps long as it is above
};

typedef struct {
    float height;  // metres
    uint8_t toll;  // what a metre costs here, in units of 1 / TOLL_ONE
    bool is_open;  // a road may stand on its centre
    bool is_clear; // there is no water or blockade in it or near it
} TerrainCell;

#define TOLL_ONE 64
#define TOLL_MEAN 1.9F

typedef struct {
    int32_t columns, rows; // from the south-west
    Spot cell;             // the size of one, in centimetres
    TerrainCell *cells;
    uint8_t *strides; // for each cell and heading
} RouteTerrain;

typedef struct {
    int32_t columns, rows;
} CellStep;

// Headings count counter-clockwise from east.
KERNEL_FN CellStep heading_step(uint32_t heading) {
    uint32_t part = heading % 4;
    CellStep step = {part == 1 ? 2 : 1, part == 3 ? 2 : part > 0};
    if (heading & 4) {
        CellStep turned = {-step.rows, step.columns};
        step = turned;
    }
    CellStep opposite = {-step.columns, -step.rows};
    return heading & 8 ? opposite : step;
}

KERNEL_FN int32_t terrain_offset(const RouteTerrain *terrain, CellStep step) {
    return step.rows * terrain->columns + step.columns;
}

// A step passes two cells between its ends. This gives the offset of one; the other is as far from its end.
KERNEL_FN int32_t terrain_passed(const RouteTerrain *terrain, CellStep step) {
    bool is_wide = step.columns * step.columns >= step.rows * step.rows;
    CellStep passed = {is_wide ? (step.columns > 0 ? 1 : -1) : step.columns / 2,
                       is_wide ? step.rows / 2 : (step.rows > 0 ? 1 : -1)};
    return terrain_offset(terrain, passed);
}

KERNEL_FN Vec terrain_step_metres(const RouteTerrain *terrain, CellStep step) {
    return spot_metres(spot(step.columns * terrain->cell.x, step.rows * terrain->cell.y));
}

KERNEL_FN int32_t stride_steps(uint32_t stride) {
    return stride > STRIDE_PLAIN ? (int32_t)stride - STRIDE_PLAIN : 1;
}

KERNEL_FN Spot terrain_centre(const RouteTerrain *terrain, uint32_t cell) {
    int32_t row = (int32_t)(cell / (uint32_t)terrain->columns),
            column = (int32_t)cell - row * terrain->columns;
    return spot(column * terrain->cell.x + terrain->cell.x / 2, row * terrain->cell.y + terrain->cell.y / 2);
}

KERNEL_FN uint32_t terrain_cell_at(const RouteTerrain *terrain, Spot place) {
    return (uint32_t)(CLAMP(place.y / terrain->cell.y, 0, terrain->rows - 1) * terrain->columns +
                      CLAMP(place.x / terrain->cell.x, 0, terrain->columns - 1));
}

// In metres.
KERNEL_FN float terrain_cell_size(const RouteTerrain *terrain) {
    return 0.01F * (float)MAX(terrain->cell.x, terrain->cell.y);
}

// A route keeps further from obstacles than a road must, so that the road has room to round its corners.
KERNEL_FN float route_margin(const Ground *ground) {
    return 1.5F * ground->margin;
}

typedef struct {
    Rules rules;
    Ground ground;
    RouteTerrain terrain;
    uint32_t lanes; // as TERRAIN_LANES gives
} RouteTerrainArgs;

KERNEL_DECLARE(route_survey_cells, RouteTerrainArgs); // for each cell
KERNEL_DECLARE(route_survey_steps, RouteTerrainArgs); // for each cell, once for each lane

// A GPU gives each heading of a cell its own thread, and a CPU's thread takes them all.
#define TERRAIN_LANES(on_gpu) ((on_gpu) ? ROUTE_HEADINGS : 1)

// The cheapest way home from every cell of the terrain (after Galin et al. 2010).
//
// Home is the nearest origin: a place, or the roads that are already built. Costs are whole numbers, and
// spread outward in rounds. A round settles the cells that cost little more than the cheapest one still open,
// and those offer their neighbours a way with an atomic minimum. No offer is cheap enough to change a cell
// that the same round settles, so the order of the threads cannot matter.
#pragma once

#include "kernels/road/graph.h"
#include "kernels/road/place.h"
#include "kernels/route/terrain.h"

// A cell's way holds its cost in the high 32 bits. The low bits hold its last step, as stride and heading, or
// else WAY_HOME and its source: the index of a place, or that of an edge after all the places.
#define WAY_NONE UINT64_MAX
#define WAY_HOME 0x80000000U
#define MOST_STEP_COST 1e6F
#define COST_PER_CELL 64.0F // of level ground at the least toll

// A step that is somewhat too steep is a last resort, since a road may still find a way to wind up it.
#define STEEP_RISK 1.6F
#define STEEP_RISK_EFFORT 2.5F

// How a tier of routes weighs the ground.
typedef struct {
    float easy_grade; // doubles the cost of a step, which rises with the grade's square
    float turn;       // metres' worth for turning by one heading; it rises with the turn's square
    float bridge;     // how many times as much a bridge costs as a road
} RoutePrices;

typedef struct {
    RouteTerrain terrain;
    RoutePrices prices;
    float steepest;
    const Place *places;
    uint32_t place_count; // this is also the origin that stands for all roads
    uint64_t *ways;
    uint32_t *origins;
    bool passes_existing; // existing roads are no origin, and a route goes on across them
} RouteField;

KERNEL_FN uint32_t way_cost(uint64_t way) {
    return (uint32_t)(way >> 32);
}

KERNEL_FN bool way_is_home(uint64_t way) {
    return way & WAY_HOME;
}

KERNEL_FN uint32_t way_source(uint64_t way) {
    return (uint32_t)way & ~WAY_HOME;
}

KERNEL_FN uint32_t way_heading(uint64_t way) {
    return (uint32_t)way % ROUTE_HEADINGS;
}

// The cell that a stride leads to.
KERNEL_FN uint32_t field_reach(const RouteField *field, uint32_t from, uint32_t heading, uint32_t stride) {
    return from + stride_steps(stride) * terrain_offset(&field->terrain, heading_step(heading));
}

// The next cell toward home, from one that is not home itself.
KERNEL_FN uint32_t field_homeward(const RouteField *field, uint32_t cell) {
    uint64_t way = field->ways[cell];
    return field_reach(field, cell, way_heading(way) ^ ROUTE_HEADINGS / 2, (uint32_t)way / ROUTE_HEADINGS);
}

// The point of a source that is nearest to `near`.
KERNEL_FN Spot field_source_spot(const RouteField *field, const Edge *edges, uint32_t source, Spot near) {
    if (source < field->place_count)
        return field->places[source].at;
    const Edge *edge = &edges[source - field->place_count];
    return spot_move(near, segment_nearest(spot_to(near, edge->a), spot_to(near, edge->b), vec(0, 0)));
}

// What it costs to leave a cell by a stride, with the turn from the cell's own way; 0 if it is too steep.
KERNEL_FN uint32_t field_step_cost(const RouteField *field, uint32_t from, uint32_t heading,
                                   uint32_t stride) {
    const RouteTerrain *terrain = &field->terrain;
    CellStep step = heading_step(heading);
    const TerrainCell *start = &terrain->cells[from];
    const TerrainCell *end = start + stride_steps(stride) * terrain_offset(terrain, step);
    float length = (float)stride_steps(stride) * vec_length(terrain_step_metres(terrain, step));
    int32_t passed = terrain_passed(terrain, step);
    float middle =
        stride == STRIDE_PLAIN ? start[passed].height + end[-passed].height : start->height + end->height;
    float grade = MAX(fabsf(middle - 2 * start->height), fabsf(middle - 2 * end->height)) / length;
    if (grade > STEEP_RISK * field->steepest)
        return 0;
    float effort = grade / field->prices.easy_grade * (grade > field->steepest ? STEEP_RISK_EFFORT : 1);
    float metres =
        length * (float)(start->toll + end->toll) / (2 * TOLL_ONE) + length * TOLL_MEAN * effort * effort;
    if (stride != STRIDE_PLAIN)
        metres *= field->prices.bridge;
    uint64_t way = field->ways[from];
    uint32_t turn = way_is_home(way) ? 0 : (heading - way_heading(way)) % ROUTE_HEADINGS;
    turn = MIN(turn, ROUTE_HEADINGS - turn);
    metres += field->prices.turn * (float)(turn * turn);
    return 1 + (uint32_t)MIN(COST_PER_CELL * metres / terrain_cell_size(terrain), MOST_STEP_COST);
}

// The lengths and least costs of the lists of open cells come in three sets that take turns, as those of
// growth_state.h do.
#define FRONT_SETS 3

typedef struct {
    uint32_t counts[FRONT_SETS], least[FRONT_SETS];
    uint32_t round;
} FrontCounters;

typedef struct {
    RouteField field;
    Ground ground;
    const Edge *edges;
    uint32_t least_people, first_place; // of the places that are sources
    uint32_t *fronts[2];                // the open cells; a round reads one list and fills the other
    FrontCounters *counters;
    uint32_t last_round;
} RouteFieldArgs;

KERNEL_DECLARE(route_open_sources, RouteFieldArgs); // for each place, and then each edge
KERNEL_DECLARE(route_spread, RouteFieldArgs);

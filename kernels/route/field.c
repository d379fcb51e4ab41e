#include "kernels/route/field.h"

// A round settles the cells within this much of the cheapest. It is about the cost of an ordinary step.
#define ROUND_COST (3 * (uint32_t)COST_PER_CELL / 2)
#define MOST_COST (UINT32_MAX / 4) // so that two ways and a step can be added

// The distance at which a source offers a cell its way, in cells. A place reaches further than a road, in
// case the cells around it are in water or on a cliff.
#define ROAD_REACH 0.75F
#define PLACE_REACH 2.0F

KERNEL_FN void keep_open(const RouteFieldArgs *a, uint32_t round, uint32_t cell) {
    a->fronts[round % 2][atomic_take_u32(&a->counters->counts[round % FRONT_SETS], 1)] = cell;
}

KERNEL_FN void offer(const RouteFieldArgs *a, uint32_t round, uint32_t cell, uint32_t cost, uint32_t step) {
    if (atomic_min_u64(&a->field.ways[cell], (uint64_t)cost << 32 | step) == WAY_NONE)
        keep_open(a, round, cell);
}

KERNEL_FN void offer_home(const RouteFieldArgs *a, uint32_t source, uint32_t cell, float reach) {
    const RouteTerrain *terrain = &a->field.terrain;
    Spot centre = terrain_centre(terrain, cell),
         home = field_source_spot(&a->field, a->edges, source, centre);
    float distance = vec_length(spot_to(centre, home)), cells = distance / terrain_cell_size(terrain);
    if (cells > reach || !terrain->cells[cell].is_open)
        return;
    float rise = fabsf(terrain->cells[cell].height - 0.01F * (float)ground_height(&a->ground, home));
    if (rise > a->field.steepest * distance + MOST_EARTHWORK / 2 ||
        !ground_is_clear(&a->ground, centre, home, a->ground.margin))
        return;
    uint32_t cost = (uint32_t)(COST_PER_CELL * cells * (float)terrain->cells[cell].toll / TOLL_ONE);
    offer(a, 0, cell, cost, WAY_HOME | source);
}

KERNEL_FN bool edge_is_home(const RouteField *field, uint32_t flags) {
    return !(flags & EDGE_BRIDGE) && !edge_is_closed(flags) &&
           !(flags & EDGE_EXISTING && field->passes_existing);
}

KERNEL_HEAVY(route_open_sources, RouteFieldArgs) {
    const RouteTerrain *terrain = &a->field.terrain;
    bool is_place = i < a->field.place_count;
    const Edge *edge = is_place ? NULL : &a->edges[i - a->field.place_count];
    if (is_place ? i < a->first_place || a->field.places[i].population < a->least_people
                 : !edge_is_home(&a->field, edge->flags))
        return;
    float reach = is_place ? PLACE_REACH : ROAD_REACH;
    Box box = box_around(is_place ? a->field.places[i].at : edge->a,
                         is_place ? a->field.places[i].at : edge->b, reach * terrain_cell_size(terrain));
    uint32_t columns = (uint32_t)terrain->columns;
    uint32_t first = terrain_cell_at(terrain, spot(box.west, box.south));
    uint32_t last = terrain_cell_at(terrain, spot(box.east, box.north));
    for (uint32_t row = first / columns; row <= last / columns; row++)
        for (uint32_t column = first % columns; column <= last % columns; column++)
            offer_home(a, i, row * columns + column, reach);
}

// Returns the cost that was offered, or UINT32_MAX.
KERNEL_FN uint32_t offer_step(const RouteFieldArgs *a, uint32_t round, uint32_t from, uint32_t heading,
                              uint32_t limit) {
    const RouteField *field = &a->field;
    uint32_t stride = field->terrain.strides[(size_t)from * ROUTE_HEADINGS + heading];
    if (stride == STRIDE_NONE)
        return UINT32_MAX;
    uint32_t to = field_reach(field, from, heading, stride);
    if (way_cost(field->ways[to]) < limit)
        return UINT32_MAX; // it is settled
    uint32_t step = field_step_cost(field, from, heading, stride);
    uint32_t cost = MAX(way_cost(field->ways[from]) + step, limit);
    if (step == 0 || cost > MOST_COST)
        return UINT32_MAX;
    offer(a, round + 1, to, cost, stride * ROUTE_HEADINGS + heading);
    return cost;
}

// Settles a cell if it costs less than `limit`. Returns the least cost that this leaves open.
KERNEL_FN uint32_t visit(const RouteFieldArgs *a, uint32_t round, uint32_t cell, uint32_t lane,
                         uint32_t limit) {
    const RouteField *field = &a->field;
    uint64_t way = field->ways[cell];
    if (way_cost(way) >= limit) {
        if (lane == 0)
            keep_open(a, round + 1, cell);
        return way_cost(way);
    }
    if (lane == 0)
        field->origins[cell] = way_is_home(way) ? MIN(way_source(way), field->place_count)
                                                : field->origins[field_homeward(field, cell)];
    uint32_t least = UINT32_MAX;
    for (uint32_t heading = lane; heading < ROUTE_HEADINGS; heading += TERRAIN_LANES(KERNEL_ON_GPU)) {
        uint32_t cost = offer_step(a, round, cell, heading, limit);
        least = MIN(least, cost);
    }
    return least;
}

TEAM_KERNEL(route_spread, RouteFieldArgs) {
    const uint32_t lanes = TERRAIN_LANES(KERNEL_ON_GPU);
    FrontCounters *counters = a->counters;
    uint32_t round = counters->round;
    team_sync(team);
    for (; round < a->last_round && counters->counts[round % FRONT_SETS] > 0; round++) {
        uint32_t count = counters->counts[round % FRONT_SETS], least = UINT32_MAX;
        uint32_t limit = counters->least[round % FRONT_SETS] + ROUND_COST;
        TEAM_FOR (i, count * lanes) {
            uint32_t cost = visit(a, round, a->fronts[round % 2][i / lanes], i % lanes, limit);
            least = MIN(least, cost);
        }
        if (least < counters->least[(round + 1) % FRONT_SETS])
            atomic_min_u32(&counters->least[(round + 1) % FRONT_SETS], least);
        if (team.rank == 0) {
            counters->counts[(round + 2) % FRONT_SETS] = 0;
            counters->least[(round + 2) % FRONT_SETS] = UINT32_MAX;
            counters->round = round + 1;
        }
        team_sync(team);
    }
}

#include "kernels/route/terrain.h"

#include "kernels/math/noise.h"
#include "kernels/math/random.h"
#include "kernels/road/crossing.h"

// Marshes, owners and history bend real roads on level ground. A smooth random toll stands in for them.
#define TOLL_WAVELENGTH 1100.0F // metres
#define TOLL_SPREAD 1.1F        // the toll's swing about its mean
#define VILLAGE_DENSITY 0.15F   // from here a place gives its whole rebate
#define VILLAGE_REBATE 0.2F     // draws a route through the places that lie near its way

KERNEL_FN float toll_at(const RouteTerrainArgs *a, Vec point) {
    Vec place = vec_scale(point, 1 / TOLL_WAVELENGTH);
    float noise = noise_fractal((uint32_t)random_hash(a->rules.seed, SALT_TOLL), place.x, place.y, 2);
    float settled = MIN(ground_density(&a->ground, point) / VILLAGE_DENSITY, 1);
    return MAX(TOLL_MEAN * (1 - VILLAGE_REBATE * settled) + TOLL_SPREAD * noise * (1 - settled / 2), 1);
}

KERNEL_HEAVY(route_survey_cells, RouteTerrainArgs) {
    const Ground *ground = &a->ground;
    Spot centre = terrain_centre(&a->terrain, i);
    TerrainCell cell;
    cell.height = 0.01F * (float)ground_height(ground, centre);
    cell.toll = (uint8_t)(TOLL_ONE * toll_at(a, spot_metres(centre)));
    cell.is_clear =
        ground_is_clear(ground, centre, centre, terrain_cell_size(&a->terrain) / 2 + route_margin(ground));
    cell.is_open = cell.is_clear || ground_is_clear(ground, centre, centre, route_margin(ground));
    a->terrain.cells[i] = cell;
}

// How many times the step can be taken from a cell without leaving the grid.
KERNEL_FN int32_t steps_to_edge(const RouteTerrain *terrain, uint32_t cell, CellStep step) {
    int32_t row = (int32_t)(cell / (uint32_t)terrain->columns),
            column = (int32_t)cell - row * terrain->columns;
    int32_t across = step.columns > 0 ? terrain->columns - 1 - column : column;
    int32_t up = step.rows > 0 ? terrain->rows - 1 - row : row;
    return MIN(step.columns ? across >> (step.columns % 2 == 0) : INT32_MAX,
               step.rows ? up >> (step.rows % 2 == 0) : INT32_MAX);
}

// The stride that carries a step over water: it is repeated until it reaches an open cell.
KERNEL_RARE_FN uint8_t bridge_stride(const RouteTerrainArgs *a, uint32_t from, CellStep step,
                                     int32_t most_steps) {
    const RouteTerrain *terrain = &a->terrain;
    const Ground *ground = &a->ground;
    Vec span = terrain_step_metres(terrain, step), heading = vec_unit(span, span);
    float length = vec_length(span);
    int32_t steps = 1, offset = terrain_offset(terrain, step);
    most_steps = MIN(most_steps, (int32_t)MIN(a->rules.max_bridge / length + 2, UINT8_MAX - STRIDE_PLAIN));
    while (steps <= most_steps && !terrain->cells[from + steps * offset].is_open)
        steps++;
    Spot start = terrain_centre(terrain, from);
    Crossing crossing = {0, 0};
    if (steps > most_steps ||
        !crossing_find(ground, a->rules.max_bridge, start, heading, length, &crossing) ||
        crossing.to > (float)steps * length + ground->margin)
        return STRIDE_NONE;
    Spot end = terrain_centre(terrain, from + steps * offset);
    Spot bank = spot_move(start, vec_scale(heading, crossing.to));
    bool is_free = !ground_is_barred(ground, start, end, route_margin(ground)) &&
                   !raster_touches(&ground->maps[MAP_WATER], bank, end, ground->margin);
    return is_free ? (uint8_t)(STRIDE_PLAIN + steps) : (uint8_t)STRIDE_NONE;
}

KERNEL_FN uint8_t stride_from(const RouteTerrainArgs *a, uint32_t from, uint32_t heading) {
    const RouteTerrain *terrain = &a->terrain;
    const Ground *ground = &a->ground;
    CellStep step = heading_step(heading);
    int32_t most_steps = steps_to_edge(terrain, from, step);
    if (most_steps == 0 || !terrain->cells[from].is_open)
        return STRIDE_NONE;
    int32_t offset = terrain_offset(terrain, step), passed = terrain_passed(terrain, step);
    const TerrainCell *start = &terrain->cells[from], *end = start + offset;
    if (start->is_clear && end->is_clear && start[passed].is_clear && end[-passed].is_clear)
        return STRIDE_PLAIN;
    Spot here = terrain_centre(terrain, from), there = terrain_centre(terrain, from + offset);
    if (raster_touches(&ground->maps[MAP_WATER], here, there, route_margin(ground)))
        return a->rules.max_bridge > 0 ? bridge_stride(a, from, step, most_steps) : (uint8_t)STRIDE_NONE;
    return end->is_open && !ground_is_barred(ground, here, there, route_margin(ground)) ? STRIDE_PLAIN
                                                                                        : STRIDE_NONE;
}

KERNEL_HEAVY(route_survey_steps, RouteTerrainArgs) {
    uint32_t lanes = a->lanes, cell = i / lanes;
    for (uint32_t heading = i % lanes; heading < ROUTE_HEADINGS; heading += lanes)
        a->terrain.strides[(size_t)cell * ROUTE_HEADINGS + heading] = stride_from(a, cell, heading);
}

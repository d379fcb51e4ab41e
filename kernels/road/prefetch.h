// Each round visits the whole world, so in a large world a CPU finds nothing in its caches. These functions
// prefetch what the tips a few places further down the list will read. They change no result.
#pragma once

#include "kernels/road/growth_state.h"

#define PREFETCH_FROM_TIPS 2000 // with fewer, the world fits the caches
#define PREFETCH_AHEAD 3

KERNEL_FN bool prefetch_is_due(uint32_t index, uint32_t count) {
    return !KERNEL_ON_GPU && count >= PREFETCH_FROM_TIPS && index + 2 * PREFETCH_AHEAD < count;
}

// Roughly what the tip's next step will look at.
KERNEL_FN Box prefetch_box(const GrowthArgs *a, const Tip *tip) {
    float step = a->rules.street_length;
    return box_along(tip->at, tip->heading, -0.3F * step, 1.3F * step, 0.5F * step);
}

KERNEL_FN void prefetch_claims(const GrowthArgs *a, Box box) {
    Box cells = grid_cells_of(box, a->claims.scale, a->claims.columns, a->claims.rows);
    for (int32_t row = cells.south; row <= cells.north; row++) {
        kernel_prefetch(&a->claims.cells[row * a->claims.columns + cells.west]);
        kernel_prefetch(&a->claims.cells[row * a->claims.columns + cells.east]);
    }
}

KERNEL_FN void prefetch_map(const Raster *map, size_t pixel_size, Vec point, int32_t rows) {
    if (!map->pixels)
        return;
    int32_t index = (int32_t)raster_index(map, point), last = map->width * map->height - 1;
    for (int32_t row = -rows; row <= rows; row++)
        kernel_prefetch((const char *)map->pixels +
                        pixel_size * (size_t)CLAMP(index + row * map->width, 0, last));
}

KERNEL_FN void prefetch_ground(const GrowthArgs *a, const Tip *tip) {
    Vec ahead = vec_step(spot_metres(tip->at), tip->heading, 0.35F * a->rules.street_length);
    prefetch_map(&a->ground.maps[MAP_POPULATION], 1, ahead, 0);
    prefetch_map(&a->ground.maps[MAP_ELEVATION], sizeof(float), ahead, 2);
    prefetch_map(&a->ground.maps[MAP_WATER], 1, ahead, 1);
    prefetch_map(&a->ground.maps[MAP_BLOCKADES], 1, ahead, 1);
    prefetch_map(&a->ground.shore, 1, ahead, 1);
}

// Call it twice: early, to fetch the cells of the index, and later with `edges`, to fetch the edges that
// those cells list.
KERNEL_FN void prefetch_index(const GrowthArgs *a, Box box, bool edges) {
    Box cells = grid_cells_of(box, a->grid.scale, a->grid.columns, a->grid.rows);
    for (int32_t row = cells.south; row <= cells.north; row++) {
        for (int32_t column = cells.west; column <= cells.east; column++) {
            const GridCell *cell = &a->grid.cells[row * a->grid.columns + column];
            kernel_prefetch(cell);
            for (uint32_t slot = 0; edges && slot < MIN(cell->count, GRID_SLOTS); slot++)
                kernel_prefetch(&a->edges[cell->slots[slot]]);
        }
    }
}

KERNEL_FN void prefetch_for_proposals(const GrowthArgs *a, const Tip *tips, uint32_t index, uint32_t count) {
    if (!prefetch_is_due(index, count))
        return;
    const Tip *far = &tips[index + 2 * PREFETCH_AHEAD], *near = &tips[index + PREFETCH_AHEAD];
    prefetch_index(a, prefetch_box(a, far), false);
    if (!tip_is_seed(far))
        kernel_prefetch(&a->nodes[far->node]);
    if (a->stage == STAGE_STREETS)
        kernel_prefetch(&a->districts[far->district]);
    prefetch_ground(a, far);
    prefetch_index(a, prefetch_box(a, near), true);
    prefetch_claims(a, box_along(near->at, near->heading, -0.1F * a->rules.street_length,
                                 a->rules.street_length, 0.1F * a->rules.street_length));
}

KERNEL_FN void prefetch_for_commits(const GrowthArgs *a, const Tip *tips, uint32_t index, uint32_t count) {
    if (!prefetch_is_due(index, count) || a->proposals[index + 2 * PREFETCH_AHEAD].state != PROPOSAL_MADE)
        return;
    const Tip *tip = &tips[index + 2 * PREFETCH_AHEAD];
    const Proposal *proposal = &a->proposals[index + 2 * PREFETCH_AHEAD];
    prefetch_claims(a, box_around(tip->at, proposal->end, CLAIM_MARGIN * a->rules.min_length));
    prefetch_index(a, box_around(tip->at, proposal->end, 0), false);
    if (!tip_is_seed(tip))
        kernel_prefetch(&a->nodes[tip->node]);
    if (proposal->node != ROAD_NONE)
        kernel_prefetch(&a->nodes[proposal->node]);
    if (proposal->split != ROAD_NONE) {
        kernel_prefetch(&a->edges[proposal->split]);
        kernel_prefetch(&a->claims.edges[proposal->split]);
    }
    if (a->stage == STAGE_STREETS)
        kernel_prefetch(&a->districts[tip->district]);
}

#include "kernels/street_model/relief.h"

// Metres.
#define MOST_STRAY 0.3F       // of a triangle from the lattice
#define LEAST_CLEARANCE 0.06F // of a triangle below a road

#define ROUGH_BORDER 3 // squares along the side of a triangle

KERNEL_WITH_GRAIN(street_grade_ground, ReliefArgs, 1024) {
    const Terrain *lattice = &a->relief.lattice;
    uint32_t column = i % (uint32_t)(lattice->columns + 1), row = i / (uint32_t)(lattice->columns + 1);
    GroundSample sample =
        ground_graded(&a->ground, &a->grid, a->arms, lattice->low[0] + (double)column * GROUND_STEP,
                      lattice->low[1] + (double)row * GROUND_STEP);
    lattice->heights[i] = sample.height;
    a->relief.waters[i] = sample.water;
    a->relief.ceilings[i] = sample.ceiling;
    a->relief.is_split[i] = 0;
}

KERNEL_FN bool is_on_lattice(const Relief *relief, LatticeCorner corner) {
    return corner.column >= 0 && corner.row >= 0 && corner.column <= relief->lattice.columns &&
           corner.row <= relief->lattice.rows;
}

KERNEL_FN bool is_under_water(const Relief *relief, uint32_t corner) {
    return relief->waters[corner] > relief->lattice.heights[corner];
}

KERNEL_FN bool is_used_for_work(const Relief *relief, uint32_t corner) {
    return relief->lattice.uses[corner] == USE_COMMERCIAL || relief->lattice.uses[corner] == USE_INDUSTRIAL;
}

// Whether a triangle is too far from the lattice anywhere, comes too near a road, or has a shore in it. Nor
// may a large one hold the border of a paved block, which it would cut so roughly that it showed beside the
// road.
KERNEL_FN bool facet_strays(const Relief *relief, Facet facet) {
    int west = MIN(MIN(facet.from.column, facet.to.column), facet.apex.column);
    int east = MAX(MAX(facet.from.column, facet.to.column), facet.apex.column);
    int south = MIN(MIN(facet.from.row, facet.to.row), facet.apex.row);
    int north = MAX(MAX(facet.from.row, facet.to.row), facet.apex.row);
    bool is_wet = is_under_water(relief, relief_index(relief, facet.apex));
    bool is_large = east - west + north - south > 2 * ROUGH_BORDER,
         is_work = is_used_for_work(relief, relief_index(relief, facet.apex));
    for (int row = south; row <= north; row++)
        for (int column = west; column <= east; column++) {
            Vec shares = facet_shares(facet, column, row);
            if (shares.x < 0 || shares.y < 0 || shares.x + shares.y > 1)
                continue;
            uint32_t corner = terrain_corner(&relief->lattice, column, row);
            float height = facet_height(relief, facet, shares);
            if (fabsf(height - relief->lattice.heights[corner]) > MOST_STRAY ||
                height > relief->ceilings[corner] - LEAST_CLEARANCE ||
                is_under_water(relief, corner) != is_wet ||
                (is_large && is_used_for_work(relief, corner) != is_work))
                return true;
        }
    return false;
}

// A triangle must be halved if either of its halves is.
KERNEL_FN bool needs_halving(const ReliefArgs *a, Facet facet) {
    const Relief *relief = &a->relief;
    if (!is_on_lattice(relief, facet.apex))
        return false;
    bool has_smallest_halves = a->reach == 1 && !a->is_diagonal;
    for (int half = 0; half < 2 && !has_smallest_halves; half++)
        if (relief_splits(relief, facet_half(facet, half), 0))
            return true;
    return facet_strays(relief, facet);
}

// The side runs from the middle by `across` and `up`, each way.
KERNEL_FN void judge_side(const ReliefArgs *a, int column, int row, int across, int up) {
    LatticeCorner from = {column - across, row - up}, to = {column + across, row + up};
    if (!is_on_lattice(&a->relief, from) || !is_on_lattice(&a->relief, to))
        return;
    Facet left = {from, to, {column - up, row + across}}, right = {to, from, {column + up, row - across}};
    a->relief.is_split[terrain_corner(&a->relief.lattice, column, row)] =
        needs_halving(a, left) || needs_halving(a, right);
}

KERNEL_WITH_GRAIN(street_judge_sides, ReliefArgs, 256) {
    int reach = a->reach, squares = a->relief.lattice.columns / (2 * reach) + 1;
    int across = (int)i % squares, up = (int)i / squares, column = 2 * reach * across, row = 2 * reach * up;
    if (a->is_diagonal) {
        bool rises = 2 * reach == TILE_SQUARES || (across + up) % 2 == 0;
        judge_side(a, column + reach, row + reach, reach, rises ? reach : -reach);
    } else {
        judge_side(a, column + reach, row, reach, 0);
        judge_side(a, column, row + reach, 0, reach);
    }
}

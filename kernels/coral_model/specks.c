// A flood fill on bits. In each round every brick takes in what has reached its sides, and fills itself.
#include "kernels/coral_model/specks.h"

#include "kernels/runtime/shared_words.h"

KERNEL_FN bool is_flooded(const SpeckArgs *a, uint32_t brick) {
    uint64_t dry = 0;
    for (uint32_t slice = brick * BRICK_SIDE; slice < (brick + 1) * BRICK_SIDE; slice++)
        dry |= a->volume.inside[slice] & ~a->reached[slice];
    return dry == 0;
}

// The voxels that share a face with one that has been reached in another brick.
KERNEL_FN void find_inflow(const SpeckArgs *a, uint32_t brick) {
    const BrickNeighbours *near = &a->volume.neighbours[brick];
    uint64_t *inflow = &a->inflow[brick * BRICK_SIDE];
    for (int z = 0; z < BRICK_SIDE; z++) {
        uint64_t left = volume_slice(a->reached, near->before[0], z);
        uint64_t right = volume_slice(a->reached, near->after[1], z);
        uint64_t below = volume_slice(a->reached, near->before[1], z);
        uint64_t above = volume_slice(a->reached, near->after[2], z);
        inflow[z] =
            (left & SLICE_LAST_COLUMN) >> 7 | (right & SLICE_FIRST_COLUMN) << 7 | below >> 56 | above << 56;
    }
    inflow[0] |= volume_slice(a->reached, near->before[2], BRICK_SIDE - 1);
    inflow[BRICK_SIDE - 1] |= volume_slice(a->reached, near->after[4], 0);
}

// One step of the flood within a brick. Returns whether it reached anything new.
KERNEL_FN bool spread(uint64_t *reached, const uint64_t *inside) {
    uint64_t gained = 0;
    for (int z = 0; z < BRICK_SIDE; z++) {
        uint64_t own = reached[z];
        uint64_t beside =
            (own & ~SLICE_LAST_COLUMN) << 1 | (own & ~SLICE_FIRST_COLUMN) >> 1 | own << 8 | own >> 8;
        beside |= reached[MAX(z - 1, 0)] | reached[MIN(z + 1, BRICK_SIDE - 1)];
        reached[z] |= beside & inside[z];
        gained |= reached[z] ^ own;
    }
    return gained != 0;
}

// Returns whether the flood reached anything new.
KERNEL_FN bool flood_brick(const SpeckArgs *a, uint32_t brick) {
    uint64_t reached[BRICK_SIDE], inside[BRICK_SIDE], gained = 0;
    uint32_t first = brick * BRICK_SIDE;
    for (int z = 0; z < BRICK_SIDE; z++) {
        inside[z] = a->volume.inside[first + z];
        reached[z] = a->reached[first + z] | (a->inflow[first + z] & inside[z]);
    }
    while (spread(reached, inside))
        continue;
    for (int z = 0; z < BRICK_SIDE; z++) {
        gained |= a->reached[first + z] ^ reached[z];
        a->reached[first + z] = reached[z];
    }
    return gained != 0;
}

TEAM_KERNEL(specks_flood, SpeckArgs) {
    for (uint32_t round = 0; round == *a->busy_rounds; round++) {
        TEAM_FOR (brick, a->volume.brick_count) {
            if (!is_flooded(a, brick))
                find_inflow(a, brick);
        }
        team_sync(team);
        TEAM_FOR (brick, a->volume.brick_count) {
            if (!is_flooded(a, brick) && flood_brick(a, brick))
                raise_u32(a->busy_rounds, round + 1);
        }
        team_sync(team);
    }
}

// The nearness field: how far a site is from the colony, at the precision that a walker there needs.
//
// Level L divides the lattice into cells that are 2^L sites wide, and keeps a byte for each cell within four
// cells of the colony. The nearer the colony is, the more of the byte's low bits are set. Growth only ever
// sets bits, so the field depends on the set of particles alone, and not on the order of writes.
//
// Cells are grouped in bricks of 4x4x4, which live in one hash table. So memory follows the size of the
// colony, and not of its bounding cube.
#pragma once

#include "kernels/coral/site.h"

enum {
    FIELD_LEVELS = 15,
    BRICK_CELLS = 64,
    BRICK_WORDS = 8,   // of eight cells each
    STAMP_BRICKS = 27, // a cell's own brick and those around it
    STAMP_MIDDLE = 13,
    STENCIL_WORDS = 2 * BRICK_CELLS * STAMP_BRICKS * BRICK_WORDS,
    FIELD_MAX_PROBES = 128,
};

// Nearness is the number of bits set in a cell's byte.
enum {
    NEAR_NOTHING = 0,
    NEAR_FINER_LEVEL = 5, // so near that the next finer level sees the colony too
    NEAR_STEP = 6,        // at level 0, too near to jump
    NEAR_TOUCHING = 7,    // at level 0, a face neighbour of a particle; above, no room to move
    NEAR_OCCUPIED = 8,
};

typedef struct {
    uint64_t *keys;  // 0 in a free slot
    uint64_t *cells; // BRICK_WORDS for each slot
    int slot_bits;
    // The bits that an occupied cell sets in the bricks around it. There is a stencil for each place in a
    // brick: one set for level 0, and one for all other levels.
    const uint64_t *stencils;
} NearnessField;

// How far a walker can jump without passing a site that touches the colony, in sixteenths of a cell.
KERNEL_FN int field_clearance(unsigned nearness) {
    const uint64_t sixteenths = 0x0010162027303740ULL; // 4, 3.44, 3, 2.44, 2, 1.38, 1 and 0 cells
    return (int)(sixteenths >> 8 * MIN(nearness, NEAR_TOUCHING) & 255);
}

KERNEL_FN uint64_t field_key(Site brick, int level) {
    const uint32_t mask = (1 << 20) - 1;
    return (uint64_t)(level + 1) << 60 | (uint64_t)(brick.z & mask) << 40 | (uint64_t)(brick.y & mask) << 20 |
           (brick.x & mask);
}

KERNEL_FN int field_place_in_brick(Site cell) {
    return (cell.z & 3) << 4 | (cell.y & 3) << 2 | (cell.x & 3);
}

KERNEL_FN int field_nearness(const NearnessField *field, Site site, int level) {
    Site cell = site_shifted(site, level), brick = site_shifted(cell, 2);
    const uint8_t *bytes = (const uint8_t *)field->cells + field_place_in_brick(cell);
    uint64_t key = field_key(brick, level);
    uint32_t slot = site_hash(brick, level) >> (32 - field->slot_bits);
    for (int probe = 0; probe < FIELD_MAX_PROBES; probe++) {
        // The byte is loaded before the key is compared, so that a walker waits for memory only once.
        uint64_t found = field->keys[slot];
        uint32_t byte = bytes[(size_t)slot * BRICK_CELLS];
        if (found == key || found == 0)
            return bits_needed(2 * byte + 1) - 1; // a free slot's cells are zero
        slot = (slot + 1) & ((1U << field->slot_bits) - 1);
    }
    return NEAR_NOTHING;
}

// The brick's cells, or NULL if the table is too crowded. `brick_count` counts the slots taken.
KERNEL_FN uint64_t *field_claim(const NearnessField *field, Site brick, int level, uint32_t *brick_count) {
    uint64_t key = field_key(brick, level);
    uint32_t slot = site_hash(brick, level) >> (32 - field->slot_bits);
    for (int probe = 0; probe < FIELD_MAX_PROBES; probe++) {
        uint64_t found = field->keys[slot];
        if (found == 0)
            found = atomic_cas_u64(&field->keys[slot], 0, key);
        if (found == 0)
            atomic_add_u32(brick_count, 1);
        if (found == 0 || found == key)
            return field->cells + (size_t)slot * BRICK_WORDS;
        slot = (slot + 1) & ((1U << field->slot_bits) - 1);
    }
    return NULL;
}

// A flood fill on bits. A slice of a block is one word, with a byte for each row.
#include "engine/coral/specks.h"

#include <string.h>

#define FIRST_COLUMN 0x0101010101010101ULL
#define LAST_COLUMN (FIRST_COLUMN << 7)

enum {
    SLICE_VOXELS = BLOCK_SIDE * BLOCK_SIDE
};

typedef struct {
    uint64_t inside[BLOCK_SIDE], reached[BLOCK_SIDE];
} BlockBits;

typedef struct {
    const Volume *volume;
    BlockBits *bits;
} Flood;

static void read_block(void *state, size_t i, int thread) {
    const Flood *flood = state;
    const int8_t *depth = flood->volume->blocks[i].depth;
    BlockBits bits = {0};
    for (int z = 0; z < BLOCK_SIDE; z++)
        for (int bit = 0; bit < SLICE_VOXELS; bit++)
            bits.inside[z] |= (uint64_t)(*depth++ > 0) << bit;
    flood->bits[i] = bits;
}

static bool is_flooded(const BlockBits *bits) {
    return memcmp(bits->inside, bits->reached, sizeof bits->inside) == 0;
}

static const uint64_t *reached_in(const Flood *flood, int32_t block) {
    static const uint64_t nothing[BLOCK_SIDE];
    return block == NO_BLOCK ? nothing : flood->bits[block].reached;
}

// The voxels that share a face with one that has been reached in another block.
static void find_inflow(const Flood *flood, const VolumeBlock *block, uint64_t inflow[BLOCK_SIDE]) {
    const uint64_t *left = reached_in(flood, block->before[0]), *right = reached_in(flood, block->after[1]);
    const uint64_t *below = reached_in(flood, block->before[1]), *above = reached_in(flood, block->after[2]);
    for (int z = 0; z < BLOCK_SIDE; z++)
        inflow[z] =
            (left[z] & LAST_COLUMN) >> 7 | (right[z] & FIRST_COLUMN) << 7 | below[z] >> 56 | above[z] << 56;
    inflow[0] |= reached_in(flood, block->before[2])[BLOCK_SIDE - 1];
    inflow[BLOCK_SIDE - 1] |= reached_in(flood, block->after[4])[0];
}

// One step of the flood within a block. Returns whether it reached anything new.
static bool spread(BlockBits *bits, const uint64_t inflow[BLOCK_SIDE]) {
    uint64_t gained = 0;
    for (int z = 0; z < BLOCK_SIDE; z++) {
        uint64_t own = bits->reached[z];
        uint64_t beside = (own & ~LAST_COLUMN) << 1 | (own & ~FIRST_COLUMN) >> 1 | own << 8 | own >> 8;
        beside |= bits->reached[MAX(z - 1, 0)] | bits->reached[MIN(z + 1, BLOCK_SIDE - 1)];
        bits->reached[z] |= (beside | inflow[z]) & bits->inside[z];
        gained |= bits->reached[z] ^ own;
    }
    return gained != 0;
}

static bool sweep(const Flood *flood) {
    bool has_spread = false;
    for (uint32_t i = 0; i < flood->volume->block_count; i++) {
        if (is_flooded(&flood->bits[i]))
            continue;
        uint64_t inflow[BLOCK_SIDE];
        find_inflow(flood, &flood->volume->blocks[i], inflow);
        while (spread(&flood->bits[i], inflow))
            has_spread = true;
    }
    return has_spread;
}

static void clear_unreached(void *state, size_t i, int thread) {
    const Flood *flood = state;
    const BlockBits *bits = &flood->bits[i];
    for (int z = 0; z < BLOCK_SIDE; z++)
        for (uint64_t left = bits->inside[z] & ~bits->reached[z]; left; left &= left - 1)
            flood->volume->blocks[i].depth[z * SLICE_VOXELS + __builtin_ctzll(left)] = 0;
}

void specks_drop(Context *context, const Volume *volume, const uint32_t *anchors, uint32_t count) {
    Flood flood = {volume, CONTEXT_NEW_HOST(context, BlockBits, volume->block_count)};
    context_parallel(context, volume->block_count, read_block, &flood);
    if (!context_ok(context))
        return;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t voxel = anchors[i] % BLOCK_VOXELS;
        flood.bits[anchors[i] / BLOCK_VOXELS].reached[voxel / SLICE_VOXELS] |= 1ULL << voxel % SLICE_VOXELS;
    }
    while (context_ok(context) && sweep(&flood))
        continue;
    context_parallel(context, volume->block_count, clear_unreached, &flood);
    context_free(context, flood.bits);
}

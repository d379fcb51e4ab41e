// Chooses the corners of pixels that stay vertices when the borders between regions are simplified.
//
// A corner is kept or dropped for all the regions that meet at it, so neighbours still share their borders.
#pragma once

#include "engine/segment/regions.h"

// The ways from a corner along the sides of pixels. Each is a right turn from the one before.
enum {
    EAST,
    SOUTH,
    WEST,
    NORTH,
    HEADINGS
};

// A bit for each corner. There is one more row and column of corners than of pixels.
typedef struct {
    uint64_t *words;
    size_t row_words;
} CornerSet;

static inline bool corners_has(const CornerSet *set, size_t x, size_t y) {
    return set->words[y * set->row_words + x / 64] >> x % 64 & 1;
}

// No border moves by more than `tolerance` pixels, none comes to cross or touch another, and the image's
// frame stays. Unless `spacing` is 0 it is a power of two, and no side is longer than that along x or y. The
// context is on the CPU.
CornerSet corners_simplify(Context *context, const Regions *regions, double tolerance, uint32_t spacing);

size_t corners_memory(const Regions *regions);

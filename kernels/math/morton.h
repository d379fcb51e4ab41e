// Morton order, in which the points of any aligned cube are consecutive. Coordinates have up to 21 bits.
#pragma once

#include "kernels/runtime/kernel.h"

// Puts two zeros after each bit.
KERNEL_FN uint64_t morton_spread(uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffffULL;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffULL;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fULL;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3ULL;
    return (bits | bits << 2) & 0x1249249249249249ULL;
}

KERNEL_FN uint64_t morton_key(uint32_t x, uint32_t y, uint32_t z) {
    return morton_spread(x) | morton_spread(y) << 1 | morton_spread(z) << 2;
}

// Axis 0 is x, and 2 is z.
KERNEL_FN int32_t morton_coordinate(uint64_t key, int axis) {
    uint64_t bits = key >> axis & 0x1249249249249249ULL;
    bits = (bits | bits >> 2) & 0x10c30c30c30c30c3ULL;
    bits = (bits | bits >> 4) & 0x100f00f00f00f00fULL;
    bits = (bits | bits >> 8) & 0x001f0000ff0000ffULL;
    bits = (bits | bits >> 16) & 0x001f00000000ffffULL;
    return (int32_t)((bits | bits >> 32) & 0x1fffff);
}

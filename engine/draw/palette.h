// Colours that tell things apart, and that read well both as lines on paper and as shaded solids.
#pragma once

#include "kernels/math/color.h"

#define PALETTE_SIZE 12

static inline Color palette_color(size_t index) {
    static const Color colors[PALETTE_SIZE] = {0x3f7fbfff, 0xee8a2eff, 0x4fa35aff, 0xd9504cff,
                                               0x9170c4ff, 0x2fb0b5ff, 0xe07ab4ff, 0xb5b236ff,
                                               0x9c6b4eff, 0x5d64b8ff, 0xe8b62cff, 0x6f8794ff};
    return colors[index % PALETTE_SIZE];
}

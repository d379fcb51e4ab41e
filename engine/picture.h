// What the rasterisers make.
#pragma once

#include "kernels/context.h"

#define PICTURE_MAX_SIDE 8192

typedef uint32_t Color; // sRGB as 0xRRGGBBAA; alpha 0xff is opaque

typedef struct {
    int width, height;
    uint8_t *pixels; // red, green, blue and straight alpha, top row first; in the context's arena
} Picture;

// Channel 0 is red, 3 alpha.
static inline uint8_t color_channel(Color color, int channel) {
    return (uint8_t)(color >> (24 - 8 * channel));
}

// `share` is from 0 to 1.
static inline Color color_mix(Color from, Color to, double share) {
    Color mixed = 0;
    for (int channel = 0; channel < 4; channel++) {
        double value = color_channel(from, channel) * (1 - share) + color_channel(to, channel) * share;
        mixed = mixed << 8 | (Color)(value + 0.5);
    }
    return mixed;
}

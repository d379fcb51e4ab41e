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

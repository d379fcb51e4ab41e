// What the rasterisers make.
#pragma once

#include "kernels/math/color.h"
#include "kernels/runtime/context.h"

#define PICTURE_MAX_SIDE 8192

typedef struct {
    int width, height;
    uint8_t *pixels; // red, green, blue and straight alpha, top row first; in the context's arena
} Picture;

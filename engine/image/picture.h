// What the rasterisers make.
#pragma once

#include "kernels/math/color.h"
#include "kernels/runtime/context.h"

#define PICTURE_MAX_SIDE 8192

// A pixel of any kind takes four bytes.
typedef enum {
    PIXELS_RGBA,   // red, green, blue and straight alpha
    PIXELS_GREY8,  // a uint32_t under 2^8
    PIXELS_GREY16, // a uint32_t under 2^16
    PIXELS_FLOAT,  // which no picture format takes
} PixelKind;

typedef struct {
    int width, height;
    uint8_t *pixels; // top row first; in the context's arena
    PixelKind kind;
    bool has_flat_colors; // as a map has, and a shaded picture has not. It only guides compression
} Picture;

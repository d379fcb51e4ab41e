// A picture that a surface wears.
#pragma once

#include "kernels/scene/mesh.h"

typedef struct {
    int width, height;
    uint8_t *pixels; // red, green, blue and alpha, top row first; NULL for no texture
} Texture;

// The two texels along one axis that a coordinate lies between, and how far it is from the first.
typedef struct {
    size_t first, second;
    float share;
} TexelPair;

KERNEL_FN TexelPair texture_find_pair(float coordinate, int size) {
    float place = (coordinate - floorf(coordinate)) * (float)size - 0.5F;
    int32_t before = math_floor(place);
    TexelPair pair = {(size_t)((before + size) % size), (size_t)((before + 1) % size), place - (float)before};
    return pair;
}

// Blends the four nearest texels. The colour is opaque.
KERNEL_FN Color texture_color(const Texture *texture, Uv uv) {
    TexelPair across = texture_find_pair(uv.u, texture->width),
              down = texture_find_pair(uv.v, texture->height);
    const uint8_t *upper = texture->pixels + 4 * down.first * (size_t)texture->width;
    const uint8_t *lower = texture->pixels + 4 * down.second * (size_t)texture->width;
    Color color = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        size_t left = 4 * across.first + channel, right = 4 * across.second + channel;
        double value = math_mix(math_mix(upper[left], upper[right], across.share),
                                math_mix(lower[left], lower[right], across.share), down.share);
        color = (color | (Color)(value + 0.5)) << 8;
    }
    return color | 0xff;
}

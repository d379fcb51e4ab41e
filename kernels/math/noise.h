// Smooth seeded noise in [-1, 1], with features about one unit across.
#pragma once

#include "kernels/runtime/kernel.h"

KERNEL_FN int32_t noise_floor(float value) {
    int32_t whole = (int32_t)value;
    return whole - (value < (float)whole);
}

KERNEL_FN float noise_corner(uint32_t seed, int32_t x, int32_t y) {
    uint32_t bits = seed + (uint32_t)x * 0x8da6b343U + (uint32_t)y * 0xd8163841U;
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return (float)(int32_t)(bits >> 8) * (1.0F / 8388608) - 1;
}

KERNEL_FN float noise_blend(float from, float to, float share) {
    return from + (to - from) * (share * share * (3 - 2 * share));
}

KERNEL_FN float noise_2d(uint32_t seed, float x, float y) {
    int32_t column = noise_floor(x), row = noise_floor(y);
    float across = x - (float)column;
    float low = noise_blend(noise_corner(seed, column, row), noise_corner(seed, column + 1, row), across);
    float high =
        noise_blend(noise_corner(seed, column, row + 1), noise_corner(seed, column + 1, row + 1), across);
    return noise_blend(low, high, y - (float)row);
}

KERNEL_FN float noise_3d(uint32_t seed, float x, float y, float z) {
    const uint32_t layer_step = 0xcb1ab31fU;
    int32_t layer = noise_floor(z);
    seed += (uint32_t)layer * layer_step;
    return noise_blend(noise_2d(seed, x, y), noise_2d(seed + layer_step, x, y), z - (float)layer);
}

// Octaves of half the size and half the weight, each turned so that the lattice does not show.
KERNEL_FN float noise_fractal(uint32_t seed, float x, float y, int octaves) {
    float sum = 0, total = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
        float turned = 0.8F * x - 0.6F * y;
        y = 0.6F * x + 0.8F * y;
        x = turned;
        sum += weight * noise_2d(seed + (uint32_t)octave * 0x9e3779b9U, x, y);
        total += weight;
        weight *= 0.5F;
        x *= 2;
        y *= 2;
    }
    return sum / total;
}

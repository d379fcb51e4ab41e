// One texel in the making, and the ways to paint it. Coats go on from the back to the front, and the edges of
// shapes are smoothed over the texel's width.
#pragma once

#include "kernels/math/color.h"
#include "kernels/math/noise.h"
#include "kernels/math/vec3.h"
#include "kernels/surfaces/atlases.h"

typedef struct {
    uint32_t seed;
    float x, y;      // metres from the left and from the bottom
    float side;      // metres after which noise repeats
    float sharpness; // texels in a metre
    Vec3 color;      // sRGB, from 0 to 255
    float alpha;     // from 0 to 1
    int cell;        // after texel_enter_cell: its column, and four for each row
} DrawnTexel;

KERNEL_FN float unit_clamp(float value) {
    return CLAMP(value, 0.0F, 1.0F);
}

// From 0 up to 1.
KERNEL_FN float fraction_of(float value) {
    return value - (float)noise_floor(value);
}

// A number from -1 to 1 for one cell of a pattern, such as a brick.
KERNEL_FN float texel_luck(const DrawnTexel *texel, uint32_t draw, int32_t column, int32_t row) {
    return noise_corner(texel->seed + draw * 0x9e3779b9U, column, row);
}

// Differs from each texel to the next.
KERNEL_FN float texel_grain(const DrawnTexel *texel) {
    return texel_luck(texel, 1, (int32_t)(texel->x * texel->sharpness),
                      (int32_t)(texel->y * texel->sharpness));
}

// Smooth noise from -1 to 1 that tiles, with so many features across and up. Both are powers of two.
KERNEL_FN float texel_noise(const DrawnTexel *texel, int32_t across, int32_t up) {
    float x = texel->x / texel->side * (float)across, y = texel->y / texel->side * (float)up;
    int32_t column = noise_floor(x), row = noise_floor(y);
    int32_t left = column & (across - 1), right = (column + 1) & (across - 1);
    int32_t low = row & (up - 1), high = (row + 1) & (up - 1);
    uint32_t seed = texel->seed + (uint32_t)(across * 4099 + up) * 0x9e3779b9U;
    float share = x - (float)column;
    return noise_blend(noise_blend(noise_corner(seed, left, low), noise_corner(seed, right, low), share),
                       noise_blend(noise_corner(seed, left, high), noise_corner(seed, right, high), share),
                       y - (float)row);
}

// How much of the texel is inside a shape, if its centre is `depth` metres inside.
KERNEL_FN float texel_inside(const DrawnTexel *texel, float depth) {
    return unit_clamp(depth * texel->sharpness + 0.5F);
}

// How much of the texel a line covers, whose middle is `distance` away.
KERNEL_FN float texel_on_line(const DrawnTexel *texel, float distance, float width) {
    return texel_inside(texel, width / 2 - distance) - texel_inside(texel, -width / 2 - distance);
}

// The same for lines that repeat at every multiple of `pitch`.
KERNEL_FN float texel_on_lines(const DrawnTexel *texel, float at, float pitch, float width) {
    return texel_on_line(texel, (fraction_of(at / pitch + 0.5F) - 0.5F) * pitch, width);
}

// Metres from the nearest side; negative outside.
KERNEL_FN float texel_depth_in(const DrawnTexel *texel, Patch shape) {
    float across = MIN(texel->x - shape.left, shape.right - texel->x);
    float up = MIN(texel->y - shape.bottom, shape.top - texel->y);
    return MIN(across, up);
}

KERNEL_FN float texel_cover(const DrawnTexel *texel, Patch shape) {
    return texel_inside(texel, texel_depth_in(texel, shape));
}

KERNEL_FN void texel_coat(DrawnTexel *texel, Color color, float share) {
    Vec3 paint = vec3(color_channel(color, 0), color_channel(color, 1), color_channel(color, 2));
    texel->color = vec3_step(texel->color, vec3_sub(paint, texel->color), share);
}

// Lightens by a share of the colour, or darkens if that is negative.
KERNEL_FN void texel_shade(DrawnTexel *texel, float change) {
    texel->color = vec3_scale(texel->color, 1 + change);
}

// Covers a patch with matt paint.
KERNEL_FN void texel_fill(DrawnTexel *texel, Patch shape, Color color) {
    float share = texel_cover(texel, shape);
    if (share == 0)
        return;
    texel_coat(texel, color, share);
    texel->alpha += (1 - texel->alpha) * share;
}

// The same for something that juts out, and so shades `drop` metres of the wall below it.
KERNEL_FN void texel_ledge(DrawnTexel *texel, Patch shape, Color color, float drop) {
    const float darkest = 0.42F;
    float below = texel_cover(texel, patch(shape.left, shape.bottom - drop, shape.right, shape.top));
    if (below > 0)
        texel_shade(texel, -darkest * below * unit_clamp(1 - (shape.bottom - texel->y) / drop));
    texel_fill(texel, shape, color);
}

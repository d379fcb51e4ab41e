// A coral's colours: dark at the base, pale at the tips, and mottled.
#pragma once

#include "kernels/math/color.h"
#include "kernels/math/noise.h"
#include "kernels/math/vec3.h"

#define PAINT_TIP_COLOR 0xfff3deffU
#define PAINT_PATCH_FREQUENCY 0.11F // for each lattice unit
#define PAINT_PATCH_TINT 0.09F
#define PAINT_GRAIN_FREQUENCY 0.9F
#define PAINT_GRAIN_MEAN 0.96F
#define PAINT_GRAIN_DEPTH 0.06F
#define PAINT_BASE_BRIGHTNESS 0.62F
#define PAINT_BRIGHTENING 0.8F // for each unit of tint
#define PAINT_PALE_FROM 0.5F   // the tint at which the colour starts to pale
#define PAINT_PALING 1.9F
#define PAINT_PALEST 0.85F // the tip colour's greatest share

typedef struct {
    Color color;
    uint32_t seed;
    float fineness; // of its mottling: 1 as a rule
} CoralPaint;

KERNEL_FN float paint_noise(uint32_t seed, Vec3 at, float frequency) {
    return noise_3d(seed, frequency * at.x, frequency * at.y, frequency * at.z);
}

// `at` is in lattice units, and `tint` runs from 0 at the base to 1 at the tips.
KERNEL_FN Color coral_paint_at(CoralPaint paint, Vec3 at, float tint) {
    at = vec3_scale(at, paint.fineness);
    float grain =
        PAINT_GRAIN_MEAN + PAINT_GRAIN_DEPTH * paint_noise(paint.seed + 1, at, PAINT_GRAIN_FREQUENCY);
    tint += PAINT_PATCH_TINT * paint_noise(paint.seed, at, PAINT_PATCH_FREQUENCY);
    float pale = CLAMP((tint - PAINT_PALE_FROM) * PAINT_PALING, 0.0F, 1.0F);
    float bright = CLAMP(PAINT_BASE_BRIGHTNESS + PAINT_BRIGHTENING * tint, 0.0F, 1.0F);
    Color color = 0;
    for (int channel = 0; channel < 3; channel++) {
        float value = (float)color_channel(paint.color, channel) * bright;
        value += ((float)color_channel(PAINT_TIP_COLOR, channel) - value) * PAINT_PALEST * pale * pale;
        value *= grain;
        color = color << 8 | (Color)(int32_t)CLAMP(value, 0.0F, 255.0F);
    }
    return color << 8 | 0xff;
}

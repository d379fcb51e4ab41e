// What is underfoot. Each is a colour under noise of several sizes, of which the largest is faint, since
// blotches would show where the texture repeats.
#pragma once

#include "kernels/surfaces/texel.h"

KERNEL_FN void draw_asphalt(DrawnTexel *texel) {
    const float chip_share = 0.04F; // of the surface, where a pale stone shows
    float grain = texel_grain(texel);
    texel_coat(texel, 0x5d5e61ff, 1);
    texel_coat(texel, 0x8a8884ff, grain > 1 - 2 * chip_share ? 0.45F : 0);
    texel_shade(texel, 0.07F * grain + 0.035F * texel_noise(texel, 64, 64) +
                           0.02F * texel_noise(texel, 16, 16) + 0.015F * texel_noise(texel, 4, 4));
}

// Units laid in courses, of which every other is shifted by half a unit.
typedef struct {
    float luck, other_luck; // of the unit, from -1 to 1
    float joint;            // how much of the texel is between units
    float up;               // from 0 at the foot of the course to 1 at its top
} Bond;

// `columns` and `rows`, which is even, fill the texel's side.
KERNEL_FN Bond bond_at(const DrawnTexel *texel, int32_t columns, int32_t rows, float joint) {
    float width = texel->side / (float)columns, height = texel->side / (float)rows;
    int32_t row = noise_floor(texel->y / height);
    float x = texel->x + (row & 1 ? width / 2 : 0);
    int32_t column = noise_floor(x / width) % columns;
    float upright = texel_on_lines(texel, x, width, joint),
          level = texel_on_lines(texel, texel->y, height, joint);
    Bond bond = {texel_luck(texel, 2, column, row), texel_luck(texel, 3, column, row), MAX(upright, level),
                 texel->y / height - (float)row};
    return bond;
}

KERNEL_FN void draw_paving(DrawnTexel *texel) {
    Bond slab = bond_at(texel, 4, 6, 0.012F);
    texel_coat(texel, 0xaeaaa2ff, 1);
    texel_coat(texel, 0xb2a594ff, 0.25F + 0.25F * slab.other_luck);
    texel_shade(texel, 0.04F * slab.luck + 0.035F * texel_grain(texel) + 0.025F * texel_noise(texel, 16, 16));
    texel_coat(texel, 0x66625aff, 0.8F * slab.joint);
}

KERNEL_FN void draw_kerb(DrawnTexel *texel) {
    texel_coat(texel, 0xbab8b2ff, 1);
    texel_shade(texel, 0.04F * texel_luck(texel, 2, noise_floor(texel->x), 0) + 0.06F * texel_grain(texel));
    texel_coat(texel, 0x66625aff, 0.8F * texel_on_lines(texel, texel->x, 1, 0.016F));
}

KERNEL_FN void draw_concrete(DrawnTexel *texel) {
    texel_coat(texel, 0xb4b1aaff, 1);
    texel_shade(texel, 0.03F * texel_grain(texel) + 0.025F * texel_noise(texel, 32, 32) +
                           0.025F * texel_noise(texel, 8, 8));
}

KERNEL_FN void draw_stone(DrawnTexel *texel) {
    float rough = texel_noise(texel, 32, 32);
    Bond block = bond_at(texel, 7, 14, 0.028F + 0.012F * rough);
    texel_coat(texel, 0xa8a298ff, 1);
    texel_coat(texel, 0xb4a080ff, 0.4F + 0.4F * block.other_luck);
    texel_shade(texel,
                0.1F * block.luck + 0.05F * texel_grain(texel) + 0.06F * rough + 0.1F * (block.up - 0.5F));
    texel_coat(texel, 0x686258ff, 0.85F * block.joint);
}

KERNEL_FN void draw_gravel(DrawnTexel *texel) {
    texel_coat(texel, 0xa59d8eff, 1);
    texel_shade(texel, 0.13F * texel_grain(texel) + 0.1F * texel_noise(texel, 64, 64) +
                           0.03F * texel_noise(texel, 8, 8));
}

KERNEL_FN void draw_grass(DrawnTexel *texel) {
    float tufts = texel_noise(texel, 32, 32), blades = texel_noise(texel, 128, 64);
    texel_coat(texel, 0xd2dcd0ff, 1);
    texel_coat(texel, 0xf0e0c0ff, unit_clamp(0.3F * texel_noise(texel, 8, 8) + 0.3F * blades + 0.15F));
    texel_shade(texel, 0.1F * texel_grain(texel) + 0.09F * blades + 0.06F * tufts);
}

KERNEL_FN void draw_field(DrawnTexel *texel) {
    const float row_pitch = 0.5F; // metres
    float clods = texel_noise(texel, 64, 64);
    float furrow = 2 * fabsf(fraction_of(texel->y / row_pitch) - 0.5F);
    texel_coat(texel, 0xe2e2d8ff, 1);
    texel_coat(texel, 0xb09c88ff, unit_clamp(1.4F * furrow - 0.7F + 0.35F * clods));
    texel_shade(texel, 0.08F * texel_grain(texel) + 0.04F * clods + 0.025F * texel_noise(texel, 4, 16));
}

KERNEL_FN void draw_woods_floor(DrawnTexel *texel) {
    float litter = texel_noise(texel, 64, 64);
    texel_coat(texel, 0x5e5438ff, 1);
    texel_coat(texel, 0x526a34ff, unit_clamp(0.5F + 0.5F * texel_noise(texel, 8, 8) + 0.4F * litter));
    texel_coat(texel, 0x8c7044ff, unit_clamp(3 * texel_noise(texel, 128, 64) - 1.5F));
    texel_shade(texel, 0.14F * texel_grain(texel) + 0.12F * litter);
}

KERNEL_FN void draw_sand(DrawnTexel *texel) {
    texel_coat(texel, 0xcdbd98ff, 1);
    texel_shade(texel, 0.04F * texel_grain(texel) + 0.03F * texel_noise(texel, 16, 32) +
                           0.015F * texel_noise(texel, 4, 4));
}

// Leaves, needles and bark, laid out as atlases.h says. Each quarter is a metre wide here. The holes keep the
// leaves' colour, so that no fringe shows where a viewer blends the two.
#pragma once

#include "kernels/surfaces/walls.h"

#define LEAF_GREEN 0x7c9c50ffU

typedef struct {
    float luck; // from 0 to 1; negative where there is no leaf
    float x, y; // of its middle
} Leaf;

// One leaf in each cell of a grid, turned at random. Each layer's grid has its own slant, so that none shows.
KERNEL_FN Leaf leaf_at(const DrawnTexel *texel, uint32_t layer, float cells) {
    const float length = 0.5F, width = 0.27F; // half of each, in cells
    float slant = 0.1F + 0.23F * (float)layer, scale = cells / sqrtf(1 + slant * slant);
    float x = (texel->x + slant * texel->y) * scale, y = (texel->y - slant * texel->x) * scale;
    int32_t column = noise_floor(x), row = noise_floor(y);
    float across = x - (float)column - 0.5F, up = y - (float)row - 0.5F;
    float luck = texel_luck(texel, 8 + layer, column, row);
    float turn = 2 * fraction_of(64 * luck) - 1, cosine = (1 - turn * turn) / (1 + turn * turn),
          sine = turn * (1 + cosine);
    float along = (across * cosine + up * sine) / length, aside = up * cosine - across * sine;
    Leaf leaf = {fabsf(aside) < width * (1 - along * along) ? (luck + 1) / 2 : -1,
                 texel->x - (across - slant * up) * scale / (cells * cells),
                 texel->y - (up + slant * across) * scale / (cells * cells)};
    return leaf;
}

// A ragged spray, which thins out toward its edge and between its clumps.
KERNEL_FN void draw_leaves(DrawnTexel *texel, float cells) {
    const uint32_t layers = 5;
    const float reach = 0.46F; // from the middle
    DrawnTexel middle = *texel;
    texel_coat(texel, LEAF_GREEN, 1);
    texel_shade(texel, -0.08F);
    texel->alpha = 0;
    for (uint32_t layer = 0; layer < layers && texel->alpha == 0; layer++) {
        Leaf leaf = leaf_at(texel, layer, cells);
        if (leaf.luck < 0)
            continue;
        middle.x = leaf.x;
        middle.y = leaf.y;
        float radius = vec3_length(vec3(leaf.x - 0.5F, leaf.y - 0.5F, 0)),
              clump = texel_noise(&middle, 16, 16);
        if (radius > reach || fraction_of(16 * leaf.luck) > MIN(2.1F - 4.2F * radius, 0.95F) + 0.7F * clump)
            continue;
        texel_coat(texel, LEAF_GREEN, 1);
        texel_coat(texel, 0xa8b860ff, 0.5F * leaf.luck);
        texel_shade(texel,
                    0.14F * clump + 0.2F * (fraction_of(256 * leaf.luck) - 0.5F) - 0.05F * (float)layer);
        texel->alpha = 1;
    }
}

// Twigs that slant from a stem, within an outline like a kite's.
KERNEL_FN void draw_needles(DrawnTexel *texel) {
    const float twigs = 13;
    float aside = fabsf(texel->x - 0.5F), along = (texel->y + 0.9F * aside) * twigs;
    float luck = texel_luck(texel, 8, noise_floor(along), texel->x > 0.5F);
    float needles = texel_noise(texel, 256, 64), off_twig = 2 * fabsf(fraction_of(along) - 0.5F);
    float outline = MIN(0.08F + 0.75F * (1 - texel->y), 1.5F * texel->y - 0.03F);
    outline = MIN(outline, 0.46F) * (0.88F + 0.12F * luck);
    texel_coat(texel, 0x587c50ff, 1);
    texel->alpha =
        aside < outline && off_twig + 0.3F * needles < 1.25F - 0.75F * aside / outline ? 1.0F : 0.0F;
    if (texel->alpha > 0)
        texel_shade(texel, (float)noise_floor(4 * (needles - off_twig + 2 * aside)) * 0.04F);
}

// It is stretched far more along a trunk than round it. Its few shades keep the PNG small.
KERNEL_FN void draw_bark(DrawnTexel *texel) {
    float ridges = 4 * texel_noise(texel, 128, 128) + 3 * texel_noise(texel, 256, 512);
    texel_coat(texel, 0x706450ff, 1);
    texel_shade(texel, (float)noise_floor(ridges) * 0.06F);
}

KERNEL_FN void draw_foliage(DrawnTexel *texel) {
    Foliage foliage = (Foliage)(noise_floor(texel->x) + 2 * noise_floor(texel->y));
    texel_enter_cell(texel, 1, 1);
    if (foliage == FOLIAGE_BARK)
        draw_bark(texel);
    else if (foliage == FOLIAGE_NEEDLES)
        draw_needles(texel);
    else
        draw_leaves(texel, foliage == FOLIAGE_BROAD ? 17.0F : 22.0F);
}

// Clipped leaves with no holes, which tile.
KERNEL_FN void draw_hedge(DrawnTexel *texel) {
    float leaves = texel_noise(texel, 64, 64);
    texel_coat(texel, 0x4c6c34ff, 1);
    texel_coat(texel, 0x7c9448ff, unit_clamp(leaves));
    texel_shade(texel, 0.3F * leaves + 0.18F * texel_noise(texel, 16, 16) + 0.15F * texel_grain(texel));
}

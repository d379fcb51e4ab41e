// A texture with ever smaller copies of itself, so that a far surface shows its mean and does not shimmer.
#pragma once

#include "kernels/scene/texture.h"

enum {
    MOST_MIP_LEVELS = 12,
    MOST_MIP_TAPS = 4, // along the longer side of a sample's patch, on a surface that is seen at a slant
};

typedef struct {
    Texture levels[MOST_MIP_LEVELS]; // each is half as wide and high as the one before
    int count;                       // 0 for no texture
} Mipmap;

typedef struct {
    Texture from, to;
} HalveArgs;

KERNEL_DECLARE(render_halve_texture, HalveArgs); // for each texel of `to`

typedef struct {
    float channels[4]; // from 0 to 255
} Texel;

KERNEL_FN void texel_add_bilinear(Texel *sum, const Texture *texture, Uv uv, float weight) {
    TexelPair across = texture_find_pair(uv.u, texture->width),
              down = texture_find_pair(uv.v, texture->height);
    for (int corner = 0; corner < 4; corner++) {
        size_t place = (corner / 2 ? down.second : down.first) * (size_t)texture->width +
                       (corner % 2 ? across.second : across.first);
        float share = weight * (corner / 2 ? down.share : 1 - down.share) *
                      (corner % 2 ? across.share : 1 - across.share);
        for (size_t channel = 0; channel < 4; channel++)
            sum->channels[channel] += share * (float)texture->pixels[4 * place + channel];
    }
}

KERNEL_FN float texels_along(const Texture *texture, Uv step) {
    float across = step.u * (float)texture->width, down = step.v * (float)texture->height;
    return sqrtf(across * across + down * down);
}

// The mean over a sample's patch. `right` and `down` are the steps in the texture to the next samples.
KERNEL_FN Texel mipmap_texel(const Mipmap *mipmap, Uv uv, Uv right, Uv down) {
    const float longest_patch = 1e6F; // texels; it also stands in for what is no number, at the horizon
    float wide = texels_along(&mipmap->levels[0], right), high = texels_along(&mipmap->levels[0], down);
    bool is_sound = wide < longest_patch && high < longest_patch;
    float longer = is_sound ? MAX(wide, high) : longest_patch,
          shorter = is_sound ? MIN(wide, high) : longest_patch;
    int taps = (int)MIN(longer / MAX(shorter, 1.0F) + 0.5F, (float)MOST_MIP_TAPS);
    taps = MAX(taps, 1);
    int level = MIN(bits_needed((uint64_t)(longer / (float)taps) | 1) - 1, mipmap->count - 1);
    Uv step = wide > high ? right : down;
    Texel sum = {{0, 0, 0, 0}};
    for (int tap = 0; tap < taps; tap++) {
        float share = ((float)tap + 0.5F) / (float)taps - 0.5F;
        Uv at = {uv.u + share * step.u, uv.v + share * step.v};
        texel_add_bilinear(&sum, &mipmap->levels[level], taps > 1 ? at : uv, 1 / (float)taps);
    }
    return sum;
}

// Where the still water of a landscape lies: its sea or its lake.
#pragma once

#include "kernels/land/landscape.h"

#define WATERLINE_FAR 1e6F // metres; the answer where there is no such water

// About how many metres a point is outside an ellipse that lies along the axes.
KERNEL_FN float outside_ellipse(Vec point, Vec radii) {
    Vec scaled = vec(point.x / radii.x, point.y / radii.y);
    float level = vec_length(scaled), gradient = vec_length(vec(scaled.x / radii.x, scaled.y / radii.y));
    return gradient > 0 ? level * (level - 1) / gradient : -MIN(radii.x, radii.y);
}

// Moves a point by noise, which bends an outline into bays and headlands without breaking it up.
KERNEL_FN Vec waterline_warp(const Landscape *land, Vec point) {
    const float strength = 0.48F; // of the noise's size
    float size = land->waterline.wander;
    Vec shift = vec(land_noise(land->seed, NOISE_WARP_X, point, size, 2),
                    land_noise(land->seed, NOISE_WARP_Y, point, size, 2));
    return vec_step(point, shift, strength * size);
}

// Adds noise to a point's distance from a smooth shore. Each octave keeps more than half of the last one's
// weight, so there are coves at every zoom. It fades out inland, where it would dig pits among the hills.
KERNEL_FN float roughen_shore(const Landscape *land, Vec point, float inland) {
    const float first_weight = 0.3F, kept_weight = 0.56F;
    const float fade = 1.6F, deep = 4; // in weights of an octave: inland, and offshore beyond any islet
    const Vec turn = {1.6F, 1.2F};     // doubles the frequency, and hides the noise's lattice
    const Waterline *line = &land->waterline;
    uint32_t seed = land_layer_seed(land->seed, NOISE_WATERLINE);
    Vec at = vec_scale(vec_in_frame(point, line->axis), 1 / line->wander);
    float weight = first_weight * line->wander;
    for (int octave = 0; octave < line->octaves && inland < fade * weight && inland > -deep * weight;
         octave++) {
        at = vec_rotate(at, turn);
        inland += weight * noise_2d(seed + (uint32_t)octave, at.x, at.y) *
                  (1 - land_smoothstep(0, fade * weight, inland));
        weight *= kept_weight;
    }
    return inland;
}

// The sea goes all round an island, however far the noise pushes its shore.
KERNEL_FN float keep_within_world(const Landscape *land, Vec point, float inland) {
    const float strait = 0.02F, rounding = 0.3F; // as shares of the world's half width
    float half = MIN(land->centre.x, land->centre.y);
    Vec offset = vec_sub(point, land->centre);
    float inside = MIN(land->centre.x - fabsf(offset.x), land->centre.y - fabsf(offset.y)) - strait * half;
    float shortfall = MAX(rounding * half - inside, 0) / (rounding * half);
    return MIN(inland - shortfall * shortfall * rounding * half, inside);
}

// Roughly how many metres a point is from the sea or the lake. It is negative in the water.
KERNEL_FN float waterline_distance(const Landscape *land, Vec point) {
    if (!landscape_has_waterline(land))
        return WATERLINE_FAR;
    const Waterline *line = &land->waterline;
    Vec local = vec_in_frame(vec_sub(waterline_warp(land, point), line->centre), line->axis);
    if (land->kind == LANDSCAPE_LAKE)
        return roughen_shore(land, point, outside_ellipse(local, line->radii));
    if (land->kind == LANDSCAPE_ISLAND)
        return keep_within_world(land, point,
                                 roughen_shore(land, point, -outside_ellipse(local, line->radii)));
    float aside = local.y / line->radii.y, bay = 1 / (1 + aside * aside);
    return roughen_shore(land, point, -local.x - line->radii.x * bay * bay);
}

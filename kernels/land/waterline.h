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
    const float strength = 0.5F; // of the noise's size
    float size = land->waterline.wander;
    Vec shift = vec(land_noise(land->seed, NOISE_WARP_X, point, size, 2),
                    land_noise(land->seed, NOISE_WARP_Y, point, size, 2));
    return vec_step(point, shift, strength * size);
}

// Each octave keeps more than half of the last one's weight, so a shore has coves at every zoom.
KERNEL_FN float waterline_noise(const Landscape *land, Vec point) {
    const float first_weight = 0.2F, kept_weight = 0.55F;
    const Vec turn = {1.6F, 1.2F}; // doubles the frequency, and hides the noise's lattice
    const Waterline *line = &land->waterline;
    uint32_t seed = land_layer_seed(land->seed, NOISE_WATERLINE);
    Vec at = vec_scale(vec_in_frame(point, line->axis), 1 / line->wander);
    float sum = 0, weight = first_weight * line->wander;
    for (int octave = 0; octave < line->octaves; octave++) {
        at = vec_rotate(at, turn);
        sum += weight * noise_2d(seed + (uint32_t)octave, at.x, at.y);
        weight *= kept_weight;
    }
    return sum;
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
    float noise = waterline_noise(land, point);
    if (land->kind == LANDSCAPE_LAKE)
        return outside_ellipse(local, line->radii) + noise;
    if (land->kind == LANDSCAPE_ISLAND)
        return keep_within_world(land, point, noise - outside_ellipse(local, line->radii));
    float aside = local.y / line->radii.y, bay = 1 / (1 + aside * aside);
    return noise - local.x - line->radii.x * bay * bay;
}

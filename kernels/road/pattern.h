// Which pattern of streets holds where, and the way that natural streets run.
#pragma once

#include "kernels/road/place.h"
#include "kernels/road/zone.h"

// The shares of the three patterns at a place. They add up to 1.
typedef struct {
    float natural, raster, radial;
} PatternMix;

// Each pattern map gives its pattern's share. If those add up to less than 1, the pattern `otherwise` gets
// the rest.
KERNEL_FN PatternMix pattern_mix(const Ground *ground, Vec point, Pattern otherwise) {
    PatternMix mix = {raster_share(&ground->maps[MAP_NATURAL], point),
                      raster_share(&ground->maps[MAP_RASTER], point),
                      raster_share(&ground->maps[MAP_RADIAL], point)};
    float sum = mix.natural + mix.raster + mix.radial;
    float scale = sum > 1 ? 1 / sum : 1, rest = MAX(1 - sum, 0);
    mix.natural = mix.natural * scale + (otherwise == PATTERN_NATURAL ? rest : 0);
    mix.raster = mix.raster * scale + (otherwise == PATTERN_RASTER ? rest : 0);
    mix.radial = mix.radial * scale + (otherwise == PATTERN_RADIAL ? rest : 0);
    return mix;
}

#define GRID_CHANCE 0.44F        // that a zone of a mixed city is a grid; as much again where it is dense
#define GRID_LEAST_DENSITY 0.11F // around a zone's grid. Villages have none
#define RINGS_CHANCE 0.06        // that a city has rings round its centre
#define RINGS_RADIUS 0.7F        // of the branching distance

#define SWIRL_WAVELENGTH 6.0F // of street_length
#define SWIRL_ANGLE 1.0       // radians

// The pattern where no map decides. Mixed cities have grids where it is flat and busy, and some have rings
// round their centres. `plan` is the hash of a zone, or of a neighbourhood that has its own plan.
KERNEL_FN Pattern zone_pattern(const Rules *rules, const Ground *ground, uint64_t plan, Vec point,
                               Place town) {
    if (rules->pattern != PATTERN_MIXED)
        return rules->pattern;
    if (ground_is_steep(ground, point, rules_hillside(rules)))
        return PATTERN_NATURAL;
    if (town.population >= CITY_PEOPLE &&
        vec_length(vec_sub(point, spot_metres(town.at))) < RINGS_RADIUS * rules->branching_distance &&
        random_unit(rules->seed + SALT_RINGS, spot_key(town.at)) < RINGS_CHANCE)
        return PATTERN_RADIAL;
    float density = ground_density_around(ground, point, rules->branching_distance / 4);
    return density > GRID_LEAST_DENSITY &&
                   random_unit(plan, ZONE_PATTERN) < GRID_CHANCE + MIN(density, GRID_CHANCE)
               ? PATTERN_RASTER
               : PATTERN_NATURAL;
}

// Natural streets follow two directions at right angles, which swirl slowly across the world. This gives the
// first, along which their blocks are long. On a slope it turns to lie along the contours.
KERNEL_FN Vec natural_axis(const Rules *rules, const Ground *ground, Vec point, Vec axis) {
    const double gentle = 0.3, steep = 0.9; // shares of max_grade
    Vec place = vec_scale(point, 1 / (SWIRL_WAVELENGTH * rules->street_length));
    float swirl = noise_fractal((uint32_t)random_hash(rules->seed, SALT_SWIRL), place.x, place.y, 2);
    Vec wanted = vec_rotate(axis, vec_of_angle(SWIRL_ANGLE * swirl));
    Vec slope = ground_slope(ground, point);
    float steepness = (float)math_smoothstep(gentle, steep, vec_length(slope) / rules->max_grade);
    return vec_blend(wanted, vec_nearest_arm(vec_unit(slope, wanted), wanted), steepness);
}

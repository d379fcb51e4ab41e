// Which pattern of streets holds where, and the way that natural streets run.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/math/random.h"
#include "kernels/road/ground.h"
#include "kernels/road/place.h"
#include "kernels/road/rules.h"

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

// A mixed city is a patchwork of zones, each some two highway cells across. Returns the zone's hash.
KERNEL_FN uint64_t zone_at(const Rules *rules, Vec point) {
    Vec place = vec_scale(point, 1 / (1.9F * rules->branching_distance));
    int32_t column = math_floor(place.x - 0.5), row = math_floor(place.y - 0.5);
    uint32_t seed = (uint32_t)random_hash(rules->seed, SALT_ZONES), nearest = 0;
    float least = 1e9F;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t x = column + corner % 2, y = row + corner / 2;
        Vec site = vec((float)x + 0.5F + 0.3F * noise_corner(seed, x, y),
                       (float)y + 0.5F + 0.3F * noise_corner(seed + 1, x, y));
        float distance = vec_dot(vec_sub(site, place), vec_sub(site, place));
        nearest = distance < least ? (uint32_t)y * 65536 + (uint32_t)x : nearest;
        least = MIN(least, distance);
    }
    return random_hash(rules->seed + SALT_ZONE_HASH, nearest);
}

// The direction of the grid in a zone. A mixed city has its own for each zone. Any other city, and one with a
// raster pattern map, has the same everywhere.
KERNEL_FN Vec zone_axis(const Rules *rules, const Ground *ground, uint64_t zone) {
    if (rules->pattern != PATTERN_MIXED || ground->maps[MAP_RASTER].pixels)
        return vec_of_angle(10 * MATH_DEGREE * (double)(int)(3.99 * random_signed(rules->seed, SALT_AXIS)));
    return vec_of_angle(MATH_PI * random_unit(zone, 3));
}

// The pattern where no map decides. Mixed cities have grids where it is flat and busy, and some have
// rings round their centres.
KERNEL_FN Pattern zone_pattern(const Rules *rules, const Ground *ground, uint64_t zone, Vec point,
                               Place town) {
    if (rules->pattern != PATTERN_MIXED)
        return rules->pattern;
    if (ground_is_steep(ground, point, rules->max_grade))
        return PATTERN_NATURAL;
    bool has_rings =
        town.population >= CITY_PEOPLE && random_unit(rules->seed + SALT_RINGS, spot_key(town.at)) < 0.1;
    if (has_rings && vec_length(vec_sub(point, spot_metres(town.at))) < 0.7F * rules->branching_distance)
        return PATTERN_RADIAL;
    float density = ground_density_around(ground, point, 0.25F * rules->branching_distance);
    return random_unit(zone, 5) < 0.25 + MIN(density, 0.45F) ? PATTERN_RASTER : PATTERN_NATURAL;
}

// Natural streets follow two directions at right angles, which swirl slowly across the world. On a slope they
// turn to lie along and across the contours.
KERNEL_FN Vec natural_heading(const Rules *rules, const Ground *ground, Vec point, Vec heading, Vec axis) {
    Vec place = vec_scale(point, 1 / (4.2F * rules->street_length));
    float swirl = noise_fractal((uint32_t)random_hash(rules->seed, SALT_SWIRL), place.x, place.y, 2);
    Vec wanted = vec_nearest_arm(vec_rotate(axis, vec_of_angle(1.15 * swirl)), heading);
    Vec slope = ground_slope(ground, point);
    float steepness = (float)math_smoothstep(0.3, 0.9, vec_length(slope) / rules->max_grade);
    return vec_blend(wanted, vec_nearest_arm(vec_unit(slope, wanted), heading), steepness);
}

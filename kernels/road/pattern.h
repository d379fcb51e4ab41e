// Which pattern holds where, and the lattices that raster and radial streets lie on.
//
// Streets that grow from different sides of a district follow the same lattice, so they meet exactly.
#pragma once

#include "kernels/noise.h"
#include "kernels/road/growth.h"

// The shares of the three patterns at a place. They add up to 1.
typedef struct {
    float natural, raster, radial;
} PatternMix;

// The maps take their shares, and `otherwise` what they leave.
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
    uint32_t seed = (uint32_t)random_hash(rules->seed, 1), nearest = 0;
    float least = 1e9F;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t x = column + corner % 2, y = row + corner / 2;
        Vec site = vec((float)x + 0.5F + 0.3F * noise_corner(seed, x, y),
                       (float)y + 0.5F + 0.3F * noise_corner(seed + 1, x, y));
        float distance = vec_dot(vec_sub(site, place), vec_sub(site, place));
        nearest = distance < least ? (uint32_t)y * 65536 + (uint32_t)x : nearest;
        least = MIN(least, distance);
    }
    return random_hash(rules->seed + 2, nearest);
}

// A city that is asked to be a grid is one grid; a mixed one has an axis for each zone.
KERNEL_FN Vec zone_axis(const Rules *rules, const Ground *ground, uint64_t zone) {
    if (rules->pattern != PATTERN_MIXED || ground->maps[MAP_RASTER].pixels)
        return vec_of_angle(10 * MATH_DEGREE * (double)(int)(3.99 * random_signed(rules->seed, 3)));
    return vec_of_angle(MATH_PI * random_unit(zone, 3));
}

// The pattern where no map decides. Mixed cities have grids where it is flat and busy, and some have
// rings round their centres.
KERNEL_FN Pattern zone_pattern(const Rules *rules, const Ground *ground, uint64_t zone, Vec point,
                               Spot town) {
    if (rules->pattern != PATTERN_MIXED)
        return rules->pattern;
    if (ground_is_steep(ground, point, rules->max_grade))
        return PATTERN_NATURAL;
    bool has_rings = random_unit(rules->seed + 4, spot_key(town)) < 0.15;
    if (has_rings && vec_length(vec_sub(point, spot_metres(town))) < 1.15F * rules->branching_distance)
        return PATTERN_RADIAL;
    float density = ground_density_around(ground, point, 0.25F * rules->branching_distance);
    return random_unit(zone, 5) < 0.25 + MIN(density, 0.45F) ? PATTERN_RASTER : PATTERN_NATURAL;
}

// Line `index` of a grid, shaken a little so that blocks differ in size.
KERNEL_FN double lattice_line(int32_t index, float spacing) {
    return spacing * (index + 0.14 * noise_corner(77, index, (int32_t)spacing));
}

// The distance to the next line, forwards for a `sign` of 1 and backwards for -1.
KERNEL_FN float lattice_to_next_line(double position, float spacing, int32_t sign) {
    int32_t index = math_round(position / spacing);
    if ((lattice_line(index, spacing) - position) * sign < 0.4 * spacing)
        index += sign;
    return (float)fabs(lattice_line(index, spacing) - position);
}

KERNEL_FN double lattice_position(Spot place, Vec axis) {
    return (place.x * (double)axis.x + place.y * (double)axis.y) * 0.01;
}

// One step along a lattice.
typedef struct {
    Vec offset;
    int32_t line;  // that it runs on: even lines matter more than odd ones, and so on by halves
    bool branches; // whether another line crosses at its end
    bool exists;
} LatticeStep;

KERNEL_FN LatticeStep raster_step(const District *district, Spot at, Vec heading) {
    Vec local = vec_in_frame(heading, district->axis);
    bool along = fabsf(local.x) >= fabsf(local.y);
    Vec axis = along ? district->axis : vec_left(district->axis);
    Vec other = along ? vec_left(district->axis) : district->axis;
    int32_t sign = (along ? local.x : local.y) < 0 ? -1 : 1;
    float length =
        lattice_to_next_line(lattice_position(at, axis), along ? district->block.x : district->block.y, sign);
    double beside = lattice_position(at, other) / (along ? district->block.y : district->block.x);
    LatticeStep step = {vec_scale(axis, (float)sign * length), math_round(beside), true, true};
    return step;
}

KERNEL_FN Spot raster_nearest_crossing(const District *district, Spot at) {
    Vec axis = district->axis, block = district->block;
    double along = lattice_position(at, axis), across = lattice_position(at, vec_left(axis));
    Vec shift = vec((float)(lattice_line(math_round(along / block.x), block.x) - along),
                    (float)(lattice_line(math_round(across / block.y), block.y) - across));
    return spot_move(at, vec_rotate(shift, axis));
}

// Spokes double in number as the rings widen.
KERNEL_FN int32_t radial_spokes(const District *district, float radius) {
    int32_t spokes = 8;
    while (MATH_TAU * radius > 1.5 * district->block.x * spokes)
        spokes *= 2;
    return spokes;
}

// The share of a full turn from the first spoke to a direction.
KERNEL_FN double radial_turn(const District *district, Vec outward) {
    Vec local = vec_in_frame(outward, district->axis);
    return math_atan2(local.y, local.x) / MATH_TAU;
}

KERNEL_FN Vec radial_point(const District *district, float radius, double turn) {
    return vec_scale(vec_rotate(district->axis, vec_of_angle(turn * MATH_TAU)), radius);
}

KERNEL_FN LatticeStep radial_step(const District *district, Spot at, Vec heading) {
    Vec from_centre = spot_to(district->centre, at), outward = vec_unit(from_centre, heading);
    Vec local = vec_in_frame(heading, outward);
    float radius = vec_length(from_centre), gap = district->block.y;
    double turn = radial_turn(district, outward);
    LatticeStep step = {{0, 0}, math_round(radius / gap), true, true};
    if (fabsf(local.x) >= fabsf(local.y)) {
        float next = (float)(step.line + (local.x < 0 ? -1 : 1)) * gap;
        double spoke = turn * radial_spokes(district, MIN(next, radius) + gap / 2);
        step.offset = vec_scale(outward, next - radius);
        step.line = math_round(spoke);
        step.exists = next > gap / 2 && (local.x > 0 || fabs(spoke - step.line) < 0.25);
        return step;
    }
    // Tight rings take extra steps between spokes, to stay round.
    int32_t spokes = radial_spokes(district, radius + gap / 2), stops = MAX(spokes, step.line > 1 ? 32 : 16);
    int32_t stop = math_round(turn * stops) + (local.y < 0 ? -1 : 1);
    step.offset = vec_sub(radial_point(district, radius, (double)stop / stops), from_centre);
    step.branches = stop % (stops / spokes) == 0;
    return step;
}

KERNEL_FN Spot radial_nearest_crossing(const District *district, Spot at) {
    Vec from_centre = spot_to(district->centre, at);
    float gap = district->block.y;
    int32_t ring = math_round(vec_length(from_centre) / gap);
    float radius = (float)MAX(ring, 1) * gap;
    int32_t spokes = radial_spokes(district, radius + gap / 2);
    double turn = (double)math_round(radial_turn(district, from_centre) * spokes) / spokes;
    return spot_move(district->centre, radial_point(district, radius, turn));
}

// Natural streets follow a field of crosses that swirls slowly, and lies along the contours of a slope.
KERNEL_FN Vec natural_heading(const Rules *rules, const Ground *ground, Vec point, Vec heading, Vec axis) {
    Vec place = vec_scale(point, 1 / (4.2F * rules->street_length));
    float swirl = noise_fractal((uint32_t)random_hash(rules->seed, 6), place.x, place.y, 2);
    Vec wanted = vec_nearest_arm(vec_rotate(axis, vec_of_angle(1.15 * swirl)), heading);
    Vec slope = ground_slope(ground, point);
    float steepness = (float)math_smoothstep(0.3, 0.9, vec_length(slope) / rules->max_grade);
    return vec_blend(wanted, vec_nearest_arm(vec_unit(slope, wanted), heading), steepness);
}

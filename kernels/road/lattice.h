// The lattices that raster and radial streets lie on: a grid, or rings and spokes.
//
// Streets that grow from different sides of a district follow the same lattice, so they meet exactly.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/road/rules.h"

#define LATTICE_JITTER 0.2      // of the spacing
#define LATTICE_LONGEST_ARC 1.5 // block lengths between two spokes
#define LATTICE_SEED 77
#define LEAST_SPOKES 8
#define SPOKE_TOLERANCE 0.25 // of the angle between two; a street that is further off one cannot go inward
// The fewest steps round the innermost ring, and round any other. They keep tight rings round.
#define FIRST_RING_STOPS 16
#define LEAST_RING_STOPS 32
#define LATTICE_SHORTEST_STEP 0.3 // of the spacing; a tip that is nearer to a line makes for the next

// The position of a grid's line, moved a little at random so that blocks differ in size.
KERNEL_FN double lattice_line(int32_t index, float spacing) {
    return spacing * (index + LATTICE_JITTER * noise_corner(LATTICE_SEED, index, (int32_t)spacing));
}

// The distance to the next line, forwards for a `sign` of 1 and backwards for -1.
KERNEL_FN float lattice_to_next_line(double position, float spacing, int32_t sign) {
    int32_t index = math_round(position / spacing);
    if ((lattice_line(index, spacing) - position) * sign < LATTICE_SHORTEST_STEP * spacing)
        index += sign;
    return (float)fabs(lattice_line(index, spacing) - position);
}

KERNEL_FN double lattice_position(Spot place, Vec axis) {
    return (place.x * (double)axis.x + place.y * (double)axis.y) * 0.01;
}

// One step along a lattice.
typedef struct {
    Vec offset;
    // The line that it runs on. Even lines are built before odd ones, and every fourth line before those.
    int32_t line;
    bool branches; // whether another line crosses at its end
    bool exists;
    bool is_lengthwise; // it runs along the long side of its blocks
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
    LatticeStep step = {vec_scale(axis, (float)sign * length), math_round(beside), true, true, along};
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
    int32_t spokes = LEAST_SPOKES;
    while (MATH_TAU * radius > LATTICE_LONGEST_ARC * district->block.x * spokes)
        spokes *= 2;
    return spokes;
}

// The angle from the first spoke to a direction, as a share of a full turn.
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
    LatticeStep step = {{0, 0}, math_round(radius / gap), true, true, false};
    if (fabsf(local.x) >= fabsf(local.y)) {
        float next = (float)(step.line + (local.x < 0 ? -1 : 1)) * gap;
        double spoke = turn * radial_spokes(district, MIN(next, radius) + gap / 2);
        step.offset = vec_scale(outward, next - radius);
        step.line = math_round(spoke);
        step.exists = next > gap / 2 && (local.x > 0 || fabs(spoke - step.line) < SPOKE_TOLERANCE);
        return step;
    }
    int32_t spokes = radial_spokes(district, radius + gap / 2);
    int32_t stops = MAX(spokes, step.line > 1 ? LEAST_RING_STOPS : FIRST_RING_STOPS);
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

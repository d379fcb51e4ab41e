// Places and directions. A place (a Spot) is in whole centimetres, so that areas and orientations are exact.
// Steering works with vectors of float metres, measured from a place nearby, which keeps it precise in a
// world of any size.
#pragma once

#include "kernels/math/math.h"

#define ROAD_NONE UINT32_MAX

typedef struct {
    int32_t x, y;
} Spot;

typedef struct {
    float x, y;
} Vec;

KERNEL_FN Vec vec(float x, float y) {
    Vec v = {x, y};
    return v;
}

KERNEL_FN Vec vec_add(Vec a, Vec b) {
    return vec(a.x + b.x, a.y + b.y);
}

KERNEL_FN Vec vec_sub(Vec a, Vec b) {
    return vec(a.x - b.x, a.y - b.y);
}

KERNEL_FN Vec vec_scale(Vec v, float factor) {
    return vec(v.x * factor, v.y * factor);
}

KERNEL_FN Vec vec_step(Vec from, Vec direction, float distance) {
    return vec_add(from, vec_scale(direction, distance));
}

KERNEL_FN float vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y;
}

// Positive if `b` points to the left of `a`.
KERNEL_FN float vec_cross(Vec a, Vec b) {
    return a.x * b.y - a.y * b.x;
}

KERNEL_FN float vec_length(Vec v) {
    return sqrtf(vec_dot(v, v));
}

// `otherwise` stands in for a vector too short to have a direction.
KERNEL_FN Vec vec_unit(Vec v, Vec otherwise) {
    float length = vec_length(v);
    return length > 1e-6F ? vec_scale(v, 1 / length) : otherwise;
}

KERNEL_FN Vec vec_left(Vec v) {
    return vec(-v.y, v.x);
}

// `v` or its opposite, whichever is within a right angle of `heading`.
KERNEL_FN Vec vec_facing(Vec v, Vec heading) {
    return vec_dot(v, heading) < 0 ? vec_scale(v, -1) : v;
}

// An angle is carried as the unit vector (cos, sin).
KERNEL_FN Vec vec_of_angle(double radians) {
    double sine, cosine;
    math_sincos(radians, &sine, &cosine);
    return vec((float)cosine, (float)sine);
}

KERNEL_FN Vec vec_rotate(Vec v, Vec angle) {
    return vec(v.x * angle.x - v.y * angle.y, v.x * angle.y + v.y * angle.x);
}

// Turns by the golden angle. Steps of it spread a spiral's points evenly.
KERNEL_FN Vec vec_turn_golden(Vec arm) {
    return vec_rotate(arm, vec(-0.73736888F, 0.67549029F));
}

KERNEL_FN Vec vec_halve_angle(Vec angle) {
    return vec_unit(vec(angle.x + 1, angle.y), vec(0, 1));
}

// The coordinates of `v` along `axis` and to the left of it.
KERNEL_FN Vec vec_in_frame(Vec v, Vec axis) {
    return vec(vec_dot(axis, v), vec_cross(axis, v));
}

// Turns a heading to another, but by no more than the angle `limit`.
KERNEL_FN Vec vec_turn_toward(Vec heading, Vec wanted, Vec limit) {
    if (vec_dot(heading, wanted) >= limit.x)
        return wanted;
    return vec_rotate(heading, vec(limit.x, vec_cross(heading, wanted) < 0 ? -limit.y : limit.y));
}

// The heading at a place in a fan that opens to either side in turn.
KERNEL_FN Vec vec_fan(Vec middle, int place, Vec apart) {
    for (int turn = 0; turn < (place + 1) / 2; turn++)
        middle = vec_rotate(middle, vec(apart.x, place % 2 ? apart.y : -apart.y));
    return middle;
}

KERNEL_FN Vec vec_blend(Vec from, Vec to, float share) {
    return vec_unit(vec_step(vec_scale(from, 1 - share), to, share), from);
}

// Of the four directions along and across `axis`, the one nearest to `heading`.
KERNEL_FN Vec vec_nearest_arm(Vec axis, Vec heading) {
    Vec local = vec_in_frame(heading, axis);
    return vec_facing(fabsf(local.x) >= fabsf(local.y) ? axis : vec_left(axis), heading);
}

KERNEL_FN Vec squad_take_vec(Squad squad, Vec v, uint32_t rank) {
    float x = squad_take(squad, v.x, rank);
    return vec(x, squad_take(squad, v.y, rank));
}

// An order of vectors, for breaking ties.
KERNEL_FN bool vec_precedes(Vec a, Vec b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

KERNEL_FN Vec segment_nearest(Vec a, Vec b, Vec point) {
    Vec span = vec_sub(b, a);
    float share = vec_dot(vec_sub(point, a), span) / vec_dot(span, span);
    return vec_step(a, span, CLAMP(share, 0.0F, 1.0F));
}

KERNEL_FN bool segment_is_within(Vec a, Vec b, Vec point, float distance) {
    Vec gap = vec_sub(segment_nearest(a, b, point), point);
    return vec_dot(gap, gap) < distance * distance;
}

KERNEL_FN Spot spot(int32_t x, int32_t y) {
    Spot place = {x, y};
    return place;
}

// From x and y in metres, as results and requests hold them.
KERNEL_FN Spot spot_of(const double *point) {
    return spot(math_round(100 * point[0]), math_round(100 * point[1]));
}

KERNEL_FN bool spot_equal(Spot a, Spot b) {
    return a.x == b.x && a.y == b.y;
}

// From one place to another, in metres.
KERNEL_FN Vec spot_to(Spot from, Spot to) {
    return vec((float)(to.x - from.x) * 0.01F, (float)(to.y - from.y) * 0.01F);
}

KERNEL_FN Spot spot_move(Spot from, Vec metres) {
    return spot(from.x + math_round(metres.x * 100.0), from.y + math_round(metres.y * 100.0));
}

// A place as metres from the world's corner. In the largest world this is off by a few centimetres, which is
// good enough for reading a map but not for building a road.
KERNEL_FN Vec spot_metres(Spot place) {
    return spot_to(spot(0, 0), place);
}

KERNEL_FN Spot spot_from_metres(Vec point) {
    return spot_move(spot(0, 0), point);
}

KERNEL_FN Spot spot_between(Spot a, Spot b) {
    return spot((a.x + b.x) / 2, (a.y + b.y) / 2);
}

// Twice the signed area of the triangle, in square centimetres.
KERNEL_FN int64_t spot_turn(Spot a, Spot b, Spot c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

KERNEL_FN double spot_distance(Spot a, Spot b) {
    double x = b.x - a.x, y = b.y - a.y;
    return sqrt(x * x + y * y) * 0.01;
}

// The nearest whole centimetre to the point of a line that is nearest to a place.
KERNEL_FN Spot spot_onto_line(Spot a, Spot b, Spot place) {
    double x = b.x - a.x, y = b.y - a.y;
    double share = (x * (place.x - a.x) + y * (place.y - a.y)) / (x * x + y * y);
    return spot(a.x + math_round(share * x), a.y + math_round(share * y));
}

// Orders places from south to north, then from west to east.
KERNEL_FN uint64_t spot_key(Spot place) {
    return (uint64_t)(uint32_t)place.y << 32 | (uint32_t)place.x;
}

// An upright rectangle, in centimetres or in the cells of a grid.
typedef struct {
    int32_t west, south, east, north; // all included
} Box;

KERNEL_FN Box box_around(Spot a, Spot b, float margin) {
    int32_t extra = (int32_t)(margin * 100);
    Box box = {MIN(a.x, b.x) - extra, MIN(a.y, b.y) - extra, MAX(a.x, b.x) + extra, MAX(a.y, b.y) + extra};
    return box;
}

// The box round a corridor that runs from `from` to `to` metres along a heading.
KERNEL_FN Box box_along(Spot origin, Vec heading, float from, float to, float aside) {
    Box box =
        box_around(spot_move(origin, vec_scale(heading, from)), spot_move(origin, vec_scale(heading, to)), 0);
    int32_t across = (int32_t)(100 * aside * fabsf(heading.y)),
            up = (int32_t)(100 * aside * fabsf(heading.x));
    Box wide = {box.west - across, box.south - up, box.east + across, box.north + up};
    return wide;
}

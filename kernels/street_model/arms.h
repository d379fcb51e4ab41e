// An arm is a road as it leaves a node: there is one for each half-edge. Its first `trim` metres belong to
// the node's junction or bend, and the edge's straight strip lies between the trims of its two arms.
#pragma once

#include "kernels/road/city.h"

// All of these are metres. A shoulder's width shrinks as the road's does.
#define SHOULDER_WIDTH 0.7F
#define KERB_HEIGHT 0.12F
#define CORNER_ROUNDING 1.5F // how far along each road the back of a pavement curves

#define BEND_COSINE 0.64F // a road that turns by less than 50 degrees bends, and a sharper one has a corner
#define STRAIGHT_COSINE 0.94F // two arms within 20 degrees of a straight line need no rounded corner

typedef struct {
    double x, y;
    Vec direction;
    float z, grade;               // the road's surface at the node, and its rise for each metre along the arm
    float length;                 // of the whole edge, on the map
    float half_width, side_width; // to the kerb, and from there to the back of the pavement or the shoulder
    float kerb;                   // its height; 0 where there is a shoulder instead of a pavement
    float trim;
    uint32_t after; // the next arm clockwise of those that this one meets, as fan_after gives it
    uint8_t degree; // how many meet here, up to 255; 0 in a tunnel
    uint8_t flags, road_class;
    bool is_bend; // it meets one other arm, at a gentle angle
} Arm;

KERNEL_FN float arm_reach(const Arm *arm) {
    return arm->half_width + arm->side_width;
}

KERNEL_FN float arm_height(const Arm *arm, float along) {
    return arm->z + arm->grade * along;
}

// A point's metres along the arm, and to the left of it.
KERNEL_FN Vec arm_frame(const Arm *arm, double x, double y) {
    return vec_in_frame(vec((float)(x - arm->x), (float)(y - arm->y)), arm->direction);
}

// From a point in the arm's frame to the middle line of its edge.
KERNEL_FN float arm_distance(const Arm *arm, Vec local) {
    return vec_length(vec(local.x - CLAMP(local.x, 0.0F, arm->length), local.y));
}

// Whether the gap from an arm clockwise to the next is a corner of a block, which is to be rounded.
KERNEL_FN bool arms_enclose_corner(const Arm *one, const Arm *next) {
    return one != next && vec_cross(next->direction, one->direction) >= 0 &&
           vec_dot(one->direction, next->direction) > -STRAIGHT_COSINE;
}

// How far along `one` a line `own` metres to its side meets the line `other` metres beside `next`, in the gap
// between them.
KERNEL_FN float arms_meet(const Arm *one, const Arm *next, float own, float other) {
    const float least_sine = 1e-3F;
    float sine = fabsf(vec_cross(one->direction, next->direction));
    return (other + own * vec_dot(one->direction, next->direction)) / MAX(sine, least_sine);
}

// How far along `own` the rounding of the corner between it and `other` ends.
KERNEL_FN float arms_rounding_end(const Arm *own, const Arm *other) {
    float backs = arms_meet(own, other, arm_reach(own), arm_reach(other));
    float kerbs = arms_meet(own, other, own->half_width, other->half_width);
    return MAX(backs, kerbs + own->side_width) + CORNER_ROUNDING;
}

typedef struct {
    City city;
    Arm *arms;
    float *wanted_trims; // for each arm, if its edge were long enough
} ArmArgs;

// Each of these is for each half-edge, in this order.
KERNEL_DECLARE(street_place_arms, ArmArgs);
KERNEL_DECLARE(street_want_trims, ArmArgs);
KERNEL_DECLARE(street_share_trims, ArmArgs);

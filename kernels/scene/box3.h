// A box in space whose sides lie along the axes.
#pragma once

#include "kernels/math/vec3.h"

// An empty box has its low corner at infinity, and its high one at minus infinity.
typedef struct {
    Vec3 low, high;
} Box3;

KERNEL_FN Box3 box3_empty(void) {
    Box3 box = {vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
    return box;
}

KERNEL_FN Box3 box3_with(Box3 box, Vec3 point) {
    box.low = vec3(MIN(box.low.x, point.x), MIN(box.low.y, point.y), MIN(box.low.z, point.z));
    box.high = vec3(MAX(box.high.x, point.x), MAX(box.high.y, point.y), MAX(box.high.z, point.z));
    return box;
}

KERNEL_FN Box3 box3_with_ball(Box3 box, Vec3 centre, float radius) {
    box = box3_with(box, vec3_step(centre, vec3(1, 1, 1), -radius));
    return box3_with(box, vec3_step(centre, vec3(1, 1, 1), radius));
}

KERNEL_FN bool box3_is_empty(Box3 box) {
    return box.low.x > box.high.x;
}

KERNEL_FN Vec3 box3_middle(Box3 box) {
    return vec3_scale(vec3_add(box.low, box.high), 0.5F);
}

KERNEL_FN float box3_diagonal(Box3 box) {
    return vec3_length(vec3_sub(box.high, box.low));
}

// Corner c has x, y and z in bits 0, 1 and 2.
KERNEL_FN Vec3 box3_corner(Box3 box, int corner) {
    return vec3(corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                corner & 4 ? box.high.z : box.low.z);
}

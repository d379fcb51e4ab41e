// The range of many numbers, or of many points along three axes.
#pragma once

#include "kernels/scene/instance.h"

#define MEASURE_RUN 64 // items that one index covers, so that few threads meet at the atomics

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

// Three directions at right angles, each of unit length.
typedef struct {
    Vec3 x, y, z;
} Axes;

KERNEL_FN Vec3 axes_measure(const Axes *axes, Vec3 v) {
    return vec3(vec3_dot(v, axes->x), vec3_dot(v, axes->y), vec3_dot(v, axes->z));
}

// The opposite of axes_measure.
KERNEL_FN Vec3 axes_combine(const Axes *axes, Vec3 v) {
    return vec3_step(vec3_step(vec3_scale(axes->x, v.x), axes->y, v.y), axes->z, v.z);
}

// An integer that sorts as the float does, with one code for both zeros.
KERNEL_FN uint32_t measure_code(float value) {
    uint32_t bits;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

KERNEL_FN float measure_decode(uint32_t code) {
    uint32_t bits = code >> 31 ? code & ~(1U << 31) : ~code;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// `codes` are six zeros at first. They end as the codes of the box's high corner and of minus its low one.
KERNEL_FN void measure_widen(uint32_t *codes, Box3 box) {
    for (int axis = 0; axis < 3; axis++) {
        atomic_max_u32(&codes[axis], measure_code(vec3_along(box.high, axis)));
        atomic_max_u32(&codes[3 + axis], measure_code(-vec3_along(box.low, axis)));
    }
}

typedef struct {
    const Vec3 *points;
    uint32_t count;
    Axes axes;
    uint32_t *codes;
} MeasureArgs;

KERNEL_DECLARE(scene_measure_points, MeasureArgs); // for each run

typedef struct {
    const Vec3 *positions;
    uint32_t vertex_count;
    const Instance *instances;
    Vec3 *placed;
} PlaceArgs;

KERNEL_DECLARE(scene_place_vertices, PlaceArgs); // for each vertex of each instance

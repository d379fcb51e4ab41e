// Finds the box round many points, by atomics on whole numbers that stand for its sides.
#pragma once

#include "kernels/scene/axes.h"
#include "kernels/scene/box3.h"
#include "kernels/scene/instance.h"

#define MEASURE_RUN 64 // items that one index covers, so that few threads meet at the atomics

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

// Axes of one's own, such as a camera's.
#pragma once

#include "kernels/math/vec3.h"

// Three directions at right angles, each of unit length.
typedef struct {
    Vec3 x, y, z;
} Axes;

// How far a vector reaches along each of them.
KERNEL_FN Vec3 axes_measure(const Axes *axes, Vec3 v) {
    return vec3(vec3_dot(v, axes->x), vec3_dot(v, axes->y), vec3_dot(v, axes->z));
}

// The opposite of axes_measure.
KERNEL_FN Vec3 axes_combine(const Axes *axes, Vec3 v) {
    return vec3_step(vec3_step(vec3_scale(axes->x, v.x), axes->y, v.y), axes->z, v.z);
}

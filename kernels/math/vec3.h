// Points and directions in space, as 32-bit floats.
#pragma once

#include "kernels/math/math.h"

typedef struct {
    float x, y, z;
} Vec3;

KERNEL_FN Vec3 vec3(float x, float y, float z) {
    Vec3 v = {x, y, z};
    return v;
}

KERNEL_FN Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

KERNEL_FN Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

KERNEL_FN Vec3 vec3_scale(Vec3 v, float scale) {
    return vec3(v.x * scale, v.y * scale, v.z * scale);
}

// `from`, plus `distance` times `direction`.
KERNEL_FN Vec3 vec3_step(Vec3 from, Vec3 direction, float distance) {
    return vec3_add(from, vec3_scale(direction, distance));
}

KERNEL_FN float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KERNEL_FN Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

KERNEL_FN float vec3_length(Vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

// Gives `otherwise` for a vector of no length.
KERNEL_FN Vec3 vec3_unit(Vec3 v, Vec3 otherwise) {
    float length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : otherwise;
}

// Axis 0 is x, and 2 is z.
KERNEL_FN float vec3_along(Vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

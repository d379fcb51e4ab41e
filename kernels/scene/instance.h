// One placed copy of a mesh: it is scaled, then turned, then moved, as in glTF.
#pragma once

#include "kernels/math/vec3.h"

typedef struct {
    Vec3 position;
    Vec3 turn_axis; // with `turn_cosine`, a unit quaternion
    float turn_cosine;
    Vec3 scale; // positive
} Instance;

KERNEL_FN Vec3 instance_turn(const Instance *instance, Vec3 v) {
    Vec3 twice = vec3_scale(vec3_cross(instance->turn_axis, v), 2);
    return vec3_add(vec3_step(v, twice, instance->turn_cosine), vec3_cross(instance->turn_axis, twice));
}

KERNEL_FN Vec3 instance_place(const Instance *instance, Vec3 point) {
    Vec3 scale = instance->scale, scaled = vec3(point.x * scale.x, point.y * scale.y, point.z * scale.z);
    return vec3_add(instance_turn(instance, scaled), instance->position);
}

KERNEL_FN Vec3 instance_normal(const Instance *instance, Vec3 normal) {
    Vec3 scale = instance->scale, scaled = vec3(normal.x / scale.x, normal.y / scale.y, normal.z / scale.z);
    return vec3_unit(instance_turn(instance, scaled), normal);
}

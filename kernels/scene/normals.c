#include "kernels/scene/normals.h"

enum {
    PART_BITS = 21,
    // The weight of a triangle with two usual edges at a right angle, and of any larger one, which would
    // otherwise drown out its neighbours. A sum has room for 63 of them.
    FULL_WEIGHT = 1 << 14,
};

// A negative part borrows from the one above it, and take_part pays that back.
KERNEL_FN uint64_t pack_parts(Vec3 v) {
    return (uint64_t)(int64_t)v.x + ((uint64_t)(int64_t)v.y << PART_BITS) +
           ((uint64_t)(int64_t)v.z << 2 * PART_BITS);
}

KERNEL_FN float take_part(uint64_t *packed) {
    int64_t part = (int64_t)(*packed << (64 - PART_BITS)) >> (64 - PART_BITS);
    *packed = (*packed - (uint64_t)part) >> PART_BITS;
    return (float)part;
}

KERNEL(normals_add_faces, NormalArgs) {
    const uint32_t *corners = &a->mesh.triangles[3 * (size_t)i];
    const Vec3 *at = a->mesh.positions;
    Vec3 area =
        vec3_cross(vec3_sub(at[corners[1]], at[corners[0]]), vec3_sub(at[corners[2]], at[corners[0]]));
    area = vec3_scale(area, FULL_WEIGHT / (a->usual_edge * a->usual_edge));
    if (vec3_dot(area, area) > (float)FULL_WEIGHT * FULL_WEIGHT)
        area = vec3_scale(area, FULL_WEIGHT / vec3_length(area));
    uint64_t packed = pack_parts(area);
    for (int corner = 0; corner < 3; corner++)
        atomic_add_u64(&a->sums[corners[corner]], packed);
}

KERNEL(normals_finish, NormalArgs) {
    uint64_t packed = a->sums[i];
    float x = take_part(&packed);
    float y = take_part(&packed);
    a->mesh.normals[i] = vec3_unit(vec3(x, y, take_part(&packed)), vec3(0, 1, 0));
}

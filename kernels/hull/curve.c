#include "kernels/hull/curve.h"

#include "kernels/math/morton.h"

KERNEL_FN uint32_t curve_cell(double step) {
    return (uint32_t)CLAMP(step, 0.0, (1 << CURVE_BITS) - 1.0);
}

KERNEL(curve_keys, CurveArgs) {
    Point3 offset = point3_minus(point_at(&a->points, a->indices ? a->indices[i] : i), a->origin);
    a->keys[i] = morton_key(curve_cell(offset.x * a->density.x), curve_cell(offset.y * a->density.y),
                            curve_cell(offset.z * a->density.z));
    if (a->groups)
        a->keys[i] |= (uint64_t)a->groups[i] << 3 * CURVE_BITS;
    a->places[i] = i;
}

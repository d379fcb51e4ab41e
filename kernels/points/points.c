#include "kernels/points/points.h"

// Two independent normal values (Box and Muller 1958).
KERNEL_FN void draw_normal(uint64_t seed, uint64_t item, double *first, double *second) {
    double radius = sqrt(fabs(2 * math_log(1 - random_unit(seed, item))));
    math_sincos(MATH_TAU * random_unit(seed, item + 1), first, second);
    *first *= radius;
    *second *= radius;
}

KERNEL_FN Point3 draw_in_ball(uint64_t seed, int dimensions) {
    for (uint64_t item = 0;; item += 3) {
        Point3 point = {random_signed(seed, item), random_signed(seed, item + 1),
                        dimensions == 3 ? random_signed(seed, item + 2) : 0};
        if (point3_dot(point, point) < 1)
            return point;
    }
}

// On a sphere every height is equally likely (Archimedes' hat-box theorem).
KERNEL_FN Point3 draw_on_sphere(uint64_t seed, int dimensions) {
    Point3 point = {0, 0, dimensions == 3 ? random_signed(seed, 1) : 0};
    double radius = sqrt((1 - point.z) * (1 + point.z));
    math_sincos(MATH_TAU * random_unit(seed, 0), &point.y, &point.x);
    point.x *= radius;
    point.y *= radius;
    return point;
}

KERNEL(points_draw, DrawArgs) {
    uint64_t seed = random_hash(a->seed, i);
    Point3 point = {0, 0, 0};
    double spare;
    switch (a->distribution) {
    case DISTRIBUTION_UNIFORM:
        point.x = random_unit(seed, 0);
        point.y = random_unit(seed, 1);
        point.z = random_unit(seed, 2);
        break;
    case DISTRIBUTION_NORMAL:
        draw_normal(seed, 0, &point.x, &point.y);
        if (a->dimensions == 3)
            draw_normal(seed, 2, &point.z, &spare);
        break;
    case DISTRIBUTION_BALL:
        point = draw_in_ball(seed, a->dimensions);
        break;
    case DISTRIBUTION_SPHERE:
        point = draw_on_sphere(seed, a->dimensions);
        break;
    case DISTRIBUTION_LINE: // halving is exact, so the points are on the line as doubles too
        point.x = random_unit(seed, 0);
        point.y = point.x / 2;
        point.z = point.x / 4;
        break;
    }
    point_store(a->out, a->dimensions, i, point);
}

KERNEL(points_bound, BoundArgs) {
    Point3 point = point_at(&a->points, point_sample(i, a->stride));
    box_keys_cover(a->keys, point, point);
}

KERNEL(points_scale, ScaleArgs) {
    a->out[i] = a->values[i] * a->factor;
    if (a->out[i] / a->factor != a->values[i] && !shared_u32(a->rounded))
        atomic_or_u32(a->rounded, 1);
}

KERNEL(points_copy, GatherArgs) {
    Point3 point = point_at(&a->points, a->indices[i]);
    if (a->along < 0)
        point_store(a->out, a->points.dimensions, i, point);
    else
        ((Point2 *)a->out)[i] = point3_shadow(point, a->along);
}

KERNEL(points_look_up, LookUpArgs) {
    a->out[i] = a->table[a->indices[i]];
}

// Geometric tests that are right for all finite doubles, and measures that survive cancellation.
//
// Each is tried in floating point against a bound on its rounding error (Shewchuk 1997), and otherwise
// worked out exactly. An overflow makes the bound infinite or NaN, which fails the comparison;
// UNDERFLOW_ERROR covers what is lost at the other end.
#pragma once

#include "kernels/points/exact.h"
#include "kernels/points/space.h"

#define ROUNDING_ERROR 2e-15 // of the sum of the terms' magnitudes; twice what any formula here needs
#define UNDERFLOW_ERROR 1e-290
#define MEASURE_CANCELLATION 1e-3 // a measure that is a smaller share of its terms is worked out exactly

KERNEL_FN int sign_of(double value) {
    return (value > 0) - (value < 0);
}

KERNEL_RARE_FN Wide cross_exact(Point2 a, Point2 b, Point2 c, Point2 d) {
    ExactSum sum;
    exact_begin(&sum);
    exact_add_product(&sum, 1, b.x, a.x, d.y, c.y);
    exact_add_product(&sum, -1, b.y, a.y, d.x, c.x);
    return exact_total(&sum);
}

// The sign of the cross product of b - a and d - c.
KERNEL_FN int cross_sign(Point2 a, Point2 b, Point2 c, Point2 d) {
    double left = (b.x - a.x) * (d.y - c.y), right = (b.y - a.y) * (d.x - c.x);
    if (fabs(left - right) > ROUNDING_ERROR * (fabs(left) + fabs(right)) + UNDERFLOW_ERROR)
        return left > right ? 1 : -1;
    return sign_of(cross_exact(a, b, c, d).mantissa);
}

// 1 if the path a, b, c turns left, -1 if right, 0 if it is straight.
KERNEL_FN int turn_sign(Point2 a, Point2 b, Point2 c) {
    return cross_sign(a, b, b, c);
}

// The area of a triangle, positive if it is counter-clockwise.
KERNEL_FN double triangle_area(Point2 a, Point2 b, Point2 c) {
    double left = (b.x - a.x) * (c.y - b.y), right = (b.y - a.y) * (c.x - b.x);
    if (fabs(left - right) > MEASURE_CANCELLATION * (fabs(left) + fabs(right)) + UNDERFLOW_ERROR)
        return (left - right) / 2;
    return wide_value(cross_exact(a, b, b, c), -1);
}

KERNEL_FN void add_determinant(ExactSum *sum, double sign, Point3 u, Point3 v, Point3 w) {
    exact_add(sum, sign * u.x, v.y, w.z);
    exact_add(sum, sign * u.y, v.z, w.x);
    exact_add(sum, sign * u.z, v.x, w.y);
    exact_add(sum, -sign * u.x, v.z, w.y);
    exact_add(sum, -sign * u.y, v.x, w.z);
    exact_add(sum, -sign * u.z, v.y, w.x);
}

KERNEL_FN bool point3_exact_difference(Point3 a, Point3 b) {
    return exact_difference(a.x, b.x) && exact_difference(a.y, b.y) && exact_difference(a.z, b.z);
}

KERNEL_RARE_FN Wide height_exact(Point3 a, Point3 b, Point3 c, Point3 d) {
    ExactSum sum;
    exact_begin(&sum);
    if (point3_exact_difference(b, a) && point3_exact_difference(c, a) && point3_exact_difference(d, a)) {
        add_determinant(&sum, 1, point3_minus(b, a), point3_minus(c, a), point3_minus(d, a));
    } else {
        add_determinant(&sum, 1, b, c, d);
        add_determinant(&sum, -1, a, c, d);
        add_determinant(&sum, -1, b, a, d);
        add_determinant(&sum, -1, b, c, a);
    }
    return exact_total(&sum);
}

// Six times the volume of a tetrahedron, in floating point. `terms` is the sum of its terms' magnitudes.
KERNEL_FN double height_rough(Point3 a, Point3 b, Point3 c, Point3 d, double *terms) {
    Point3 u = point3_minus(b, a), v = point3_minus(c, a), w = point3_minus(d, a);
    double yz = u.y * v.z, zy = u.z * v.y, zx = u.z * v.x, xz = u.x * v.z, xy = u.x * v.y, yx = u.y * v.x;
    *terms = (fabs(yz) + fabs(zy) + UNDERFLOW_ERROR) * fabs(w.x) +
             (fabs(zx) + fabs(xz) + UNDERFLOW_ERROR) * fabs(w.y) +
             (fabs(xy) + fabs(yx) + UNDERFLOW_ERROR) * fabs(w.z);
    return (yz - zy) * w.x + (zx - xz) * w.y + (xy - yx) * w.z;
}

// Positive if d is on the side from which a, b, c are counter-clockwise, and 0 only if it is in their
// plane. The size grows with d's distance from the plane, but is only a guide.
KERNEL_FN double height_above(Point3 a, Point3 b, Point3 c, Point3 d) {
    double terms, height = height_rough(a, b, c, d, &terms);
    if (fabs(height) > ROUNDING_ERROR * terms + UNDERFLOW_ERROR)
        return height;
    Wide exact = height_exact(a, b, c, d);
    double size = fabs(wide_value(exact, 0));
    return sign_of(exact.mantissa) * CLAMP(size, DBL_MIN, DBL_MAX);
}

// Three quarters of a tetrahedron's volume, signed as height_above: exact for small whole numbers, and
// infinite only if the volume is.
KERNEL_FN double tetrahedron_share(Point3 a, Point3 b, Point3 c, Point3 d) {
    double terms, height = height_rough(a, b, c, d, &terms);
    if (fabs(height) > MEASURE_CANCELLATION * terms + UNDERFLOW_ERROR)
        return height / 8;
    return wide_value(height_exact(a, b, c, d), -3);
}

// The sizes of a vector's coordinates, from the least to the greatest.
KERNEL_FN Point3 point3_sorted_sizes(Point3 v) {
    double low = MIN(fabs(v.x), fabs(v.y)), high = MAX(fabs(v.x), fabs(v.y)), third = fabs(v.z);
    Point3 sorted = {MIN(low, third), CLAMP(third, low, high), MAX(high, third)};
    return sorted;
}

KERNEL_RARE_FN int distance_order_exact(Point3 a, Point3 b, Point3 c, Point3 d) {
    // Most ties, such as those of a lattice, are between mirror images.
    if (point3_equal(point3_sorted_sizes(point3_minus(a, b)), point3_sorted_sizes(point3_minus(c, d))) &&
        point3_exact_difference(a, b) && point3_exact_difference(c, d))
        return 0;
    ExactSum sum;
    exact_begin(&sum);
    exact_add_product(&sum, 1, a.x, b.x, a.x, b.x);
    exact_add_product(&sum, 1, a.y, b.y, a.y, b.y);
    exact_add_product(&sum, 1, a.z, b.z, a.z, b.z);
    exact_add_product(&sum, -1, c.x, d.x, c.x, d.x);
    exact_add_product(&sum, -1, c.y, d.y, c.y, d.y);
    exact_add_product(&sum, -1, c.z, d.z, c.z, d.z);
    return sign_of(exact_total(&sum).mantissa);
}

// The sign of |a - b| - |c - d|.
KERNEL_FN int distance_order(Point3 a, Point3 b, Point3 c, Point3 d) {
    Point3 u = point3_minus(a, b), v = point3_minus(c, d);
    double first = u.x * u.x + u.y * u.y + u.z * u.z, second = v.x * v.x + v.y * v.y + v.z * v.z;
    if (fabs(first - second) > ROUNDING_ERROR * (first + second) + UNDERFLOW_ERROR)
        return first > second ? 1 : -1;
    return distance_order_exact(a, b, c, d);
}

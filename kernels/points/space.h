// Arithmetic on points and directions in space, as doubles.
#pragma once

#include "kernels/points/scales.h"

typedef struct {
    double x, y;
} Point2;

typedef struct {
    double x, y, z;
} Point3;

KERNEL_FN Point3 point3(double x, double y, double z) {
    Point3 point = {x, y, z};
    return point;
}

KERNEL_FN bool point3_equal(Point3 a, Point3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

KERNEL_FN Point3 point3_plus(Point3 a, Point3 b) {
    return point3(a.x + b.x, a.y + b.y, a.z + b.z);
}

KERNEL_FN Point3 point3_minus(Point3 a, Point3 b) {
    return point3(a.x - b.x, a.y - b.y, a.z - b.z);
}

KERNEL_FN Point3 point3_times(Point3 v, double factor) {
    return point3(v.x * factor, v.y * factor, v.z * factor);
}

// `from`, plus `distance` times `direction`.
KERNEL_FN Point3 point3_step(Point3 from, Point3 direction, double distance) {
    return point3_plus(from, point3_times(direction, distance));
}

KERNEL_FN Point3 point3_mix(Point3 from, Point3 to, double share) {
    return point3_step(from, point3_minus(to, from), share);
}

KERNEL_FN Point3 point3_least(Point3 a, Point3 b) {
    return point3(MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z));
}

KERNEL_FN Point3 point3_greatest(Point3 a, Point3 b) {
    return point3(MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z));
}

KERNEL_FN double point3_dot(Point3 a, Point3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KERNEL_FN Point3 point3_cross(Point3 a, Point3 b) {
    return point3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// Faces the side from which the corners are counter-clockwise, and is twice as long as their triangle's area.
KERNEL_FN Point3 point3_normal(Point3 a, Point3 b, Point3 c) {
    return point3_cross(point3_minus(b, a), point3_minus(c, a));
}

// The greatest size of a coordinate.
KERNEL_FN double point3_reach(Point3 v) {
    return MAX(fabs(v.x), MAX(fabs(v.y), fabs(v.z)));
}

// It neither overflows nor underflows on the way.
KERNEL_FN double point3_length(Point3 v) {
    double scale = scale_for_squaring(point3_reach(v));
    Point3 scaled = point3_times(v, scale);
    double length = sqrt(point3_dot(scaled, scaled));
    return scale == 1 ? length : length / scale;
}

// For vectors whose squares a double can hold. One of no length gives the x axis.
KERNEL_FN Point3 point3_unit(Point3 v) {
    double length = sqrt(point3_dot(v, v));
    return length > 0 ? point3_times(v, 1 / length) : point3(1, 0, 0);
}

// Some direction at right angles to the one given.
KERNEL_FN Point3 point3_across(Point3 unit) {
    return point3_unit(point3_cross(fabs(unit.z) < 0.9 ? point3(0, 0, 1) : point3(0, 1, 0), unit));
}

// Axis 0 is x, and 2 is z.
KERNEL_FN double point3_on_axis(Point3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// The two coordinates other than `axis`, in the order that keeps a turn about that axis positive.
KERNEL_FN Point2 point3_shadow(Point3 point, int axis) {
    Point2 seen = {point.x, point.y};
    if (axis < 2) {
        seen.x = axis == 0 ? point.y : point.z;
        seen.y = axis == 0 ? point.z : point.x;
    }
    return seen;
}

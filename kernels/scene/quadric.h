// The sum of the squared distances from a point to some planes, each weighted by an area (Garland and
// Heckbert 1997). A quadric measures from an origin of its own, near the planes, so that floats are exact
// enough.
#pragma once

#include "kernels/math/vec3.h"

// Where planes leave a direction free, as along a crease, this pulls the best point toward the origin.
#define QUADRIC_PULL 2e-3F

// The error at p is p.Mp + 2 slope.p + constant.
typedef struct {
    float xx, yy, zz, xy, xz, yz; // the symmetric matrix M
    Vec3 slope;
    float constant;
} Quadric;

// The plane of a triangle that has a corner at the origin. `area` is along its normal.
KERNEL_FN Quadric quadric_of_face(Vec3 area) {
    Vec3 n = vec3_unit(area, area);
    Quadric q = {area.x * n.x, area.y * n.y, area.z * n.z, area.x * n.y,
                 area.x * n.z, area.y * n.z, {0, 0, 0},    0};
    return q;
}

// The two have the same origin.
KERNEL_FN Quadric quadric_add(Quadric p, Quadric q) {
    Quadric sum = {p.xx + q.xx,
                   p.yy + q.yy,
                   p.zz + q.zz,
                   p.xy + q.xy,
                   p.xz + q.xz,
                   p.yz + q.yz,
                   vec3_add(p.slope, q.slope),
                   p.constant + q.constant};
    return sum;
}

KERNEL_FN Vec3 quadric_matrix_times(const Quadric *q, Vec3 v) {
    return vec3(q->xx * v.x + q->xy * v.y + q->xz * v.z, q->xy * v.x + q->yy * v.y + q->yz * v.z,
                q->xz * v.x + q->yz * v.y + q->zz * v.z);
}

// The same planes, measured from `origin`. Its constant is then the error there.
KERNEL_FN Quadric quadric_moved(Quadric q, Vec3 origin) {
    Vec3 slope = vec3_add(q.slope, quadric_matrix_times(&q, origin));
    q.constant += vec3_dot(vec3_add(q.slope, slope), origin);
    q.slope = slope;
    return q;
}

// About the point of least error.
KERNEL_FN Vec3 quadric_best_point(const Quadric *q) {
    float trace = q->xx + q->yy + q->zz;
    if (!(trace > 0))
        return vec3(0, 0, 0);
    float scale = 1 / trace, xy = q->xy * scale, xz = q->xz * scale, yz = q->yz * scale;
    float xx = q->xx * scale + QUADRIC_PULL, yy = q->yy * scale + QUADRIC_PULL,
          zz = q->zz * scale + QUADRIC_PULL;
    Quadric adjugate = {yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy, xz * yz - xy * zz,
                        xy * yz - xz * yy, xy * xz - xx * yz, {0, 0, 0},         0};
    float determinant = xx * adjugate.xx + xy * adjugate.xy + xz * adjugate.xz;
    return vec3_scale(quadric_matrix_times(&adjugate, q->slope), -scale / determinant);
}

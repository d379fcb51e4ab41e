// The kernel of engine/hull/curve.c, which gives each point its place along Morton's curve.
#pragma once

#include "kernels/points/points.h"

enum {
    CURVE_BITS = 10,
};

typedef struct {
    Points points;
    const uint32_t *indices; // NULL for all
    const uint32_t *groups;  // of the points, which then keep to them; or NULL
    Point3 origin, density;  // of a grid of 2^CURVE_BITS cells a side
    uint64_t *keys;
    uint32_t *places; // starts as 0, 1, 2 and so on, to be sorted along with the keys
} CurveArgs;

KERNEL_DECLARE(curve_keys, CurveArgs);

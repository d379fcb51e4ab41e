// An upright rectangle of the map, in metres.
#pragma once

#include "kernels/math/math.h"

typedef struct {
    double low[2], high[2]; // the south-west and the north-east corner
} Extent;

KERNEL_FN Extent extent_around(double x, double y) {
    Extent extent = {{x, y}, {x, y}};
    return extent;
}

// It touches nothing, until extent_with adds a point.
KERNEL_FN Extent extent_empty(void) {
    Extent extent = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    return extent;
}

KERNEL_FN Extent extent_with(Extent extent, double x, double y) {
    Extent wider = {{MIN(extent.low[0], x), MIN(extent.low[1], y)},
                    {MAX(extent.high[0], x), MAX(extent.high[1], y)}};
    return wider;
}

KERNEL_FN Extent extent_join(Extent one, Extent other) {
    return extent_with(extent_with(one, other.low[0], other.low[1]), other.high[0], other.high[1]);
}

KERNEL_FN Extent extent_widen(Extent extent, double margin) {
    Extent wider = {{extent.low[0] - margin, extent.low[1] - margin},
                    {extent.high[0] + margin, extent.high[1] + margin}};
    return wider;
}

// It has no area if the two do not overlap.
KERNEL_FN Extent extent_within(Extent extent, Extent limit) {
    for (int axis = 0; axis < 2; axis++) {
        extent.low[axis] = CLAMP(extent.low[axis], limit.low[axis], limit.high[axis]);
        extent.high[axis] = CLAMP(extent.high[axis], limit.low[axis], limit.high[axis]);
    }
    return extent;
}

KERNEL_FN double extent_side(Extent extent, int axis) {
    return extent.high[axis] - extent.low[axis];
}

KERNEL_FN double extent_area(Extent extent) {
    return extent_side(extent, 0) * extent_side(extent, 1);
}

// The east and north sides belong to the next extent, so a point is in just one of several that adjoin.
KERNEL_FN bool extent_holds(Extent extent, double x, double y) {
    return x >= extent.low[0] && x < extent.high[0] && y >= extent.low[1] && y < extent.high[1];
}

KERNEL_FN bool extent_touches(Extent one, Extent other) {
    return one.low[0] <= other.high[0] && other.low[0] <= one.high[0] && one.low[1] <= other.high[1] &&
           other.low[1] <= one.high[1];
}

// Brings points of any scale into a box of about unit size around the origin, where floats can hold them.
#pragma once

#include "kernels/math/vec3.h"
#include "kernels/points/points.h"

// A point goes to (point * `share` - `middle`) / `side`.
typedef struct {
    double share; // under 1 where differences of whole coordinates could overflow
    Point3 middle;
    double side;
} UnitBox;

KERNEL_FN Point3 unit_box_place(const UnitBox *box, Point3 point) {
    Point3 placed = {(point.x * box->share - box->middle.x) / box->side,
                     (point.y * box->share - box->middle.y) / box->side,
                     (point.z * box->share - box->middle.z) / box->side};
    return placed;
}

KERNEL_FN Vec3 unit_box_vertex(const UnitBox *box, const Points *points, uint32_t index) {
    Point3 placed = unit_box_place(box, point_at(points, index));
    return vec3((float)placed.x, (float)placed.y, (float)placed.z);
}

typedef struct {
    Points points;
    UnitBox box;
    Vec3 *positions;
} UnitBoxArgs;

KERNEL_DECLARE(unit_box_place_points, UnitBoxArgs);

// Brings a mesh of any size and position to about unit size near the origin, and back again.
#pragma once

#include "engine/points/points.h"

// A point is at `centre` + `unit` * its place. The unit is a power of two, and the centre is 0 or within a
// factor of two of the points, so places are exact.
typedef struct {
    Point3 centre;
    double unit;
    PointBox box; // of the places
    double side;  // its longest
} MeshFrame;

// Fails if the points are too close together, too far apart, or too far from the origin for their size.
MeshFrame frame_of_points(Context *context, const Point3 *points, size_t count);

static inline Point3 frame_place(const MeshFrame *frame, Point3 point) {
    return point3_times(point3_minus(point, frame->centre), 1 / frame->unit);
}

static inline Point3 frame_point(const MeshFrame *frame, Point3 place) {
    return point3_step(frame->centre, place, frame->unit);
}

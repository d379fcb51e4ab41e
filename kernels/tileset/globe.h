// Bends a flat model onto the Earth. Metres map evenly onto longitude and latitude, and heights count from
// the WGS 84 ellipsoid.
#pragma once

#include "kernels/scene/instance.h"
#include "kernels/scene/mesh.h"

#define EARTH_RADIUS 6378137.0 // metres, at the equator
#define EARTH_ECCENTRICITY_SQUARED 0.00669437999014

// Where a world lies. All of it is in radians.
typedef struct {
    double west, south;
    double per_metre[2]; // east and north
} Globe;

// Metres from the Earth's centre, or along the axes of a frame.
typedef struct {
    double along[3];
} EarthPoint;

// Axes that stand on a place: east, north and up.
typedef struct {
    EarthPoint origin, axes[3];
    double stretch[2]; // the metres of the Earth in one of the world's, east and north
} EarthFrame;

KERNEL_FN EarthPoint globe_point(const Globe *globe, double x, double y, double height) {
    double east_sine, east_cosine, sine, cosine;
    math_sincos(globe->west + x * globe->per_metre[0], &east_sine, &east_cosine);
    math_sincos(globe->south + y * globe->per_metre[1], &sine, &cosine);
    double across = EARTH_RADIUS / sqrt(1 - EARTH_ECCENTRICITY_SQUARED * sine * sine);
    EarthPoint point = {{(across + height) * cosine * east_cosine, (across + height) * cosine * east_sine,
                         (across * (1 - EARTH_ECCENTRICITY_SQUARED) + height) * sine}};
    return point;
}

KERNEL_FN EarthPoint frame_direction(const EarthFrame *frame, EarthPoint direction) {
    EarthPoint local = {{0, 0, 0}};
    for (int axis = 0; axis < 3; axis++)
        for (int at = 0; at < 3; at++)
            local.along[axis] += frame->axes[axis].along[at] * direction.along[at];
    return local;
}

KERNEL_FN EarthPoint frame_point(const EarthFrame *frame, EarthPoint point) {
    for (int at = 0; at < 3; at++)
        point.along[at] -= frame->origin.along[at];
    return frame_direction(frame, point);
}

// The frame's stretch is left for the viewer to apply, so normals and the shapes of instances stay as they
// are.
typedef struct {
    Globe globe;
    EarthFrame frame;
    Vec3 *positions;
    Instance *instances; // if there are any, these are moved instead
} BendArgs;

// Takes a mesh's points from the world to the frame, with y up. For each position or instance.
KERNEL_DECLARE(globe_bend, BendArgs);

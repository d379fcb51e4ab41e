// Kernels that turn longitudes and latitudes into places in space, and into maps.
#pragma once

#include "kernels/points/geodesic.h"
#include "kernels/points/groups.h"

KERNEL_FN Point3 earth_direction(Point3 point) {
    return point3_unit(earth_place(point));
}

// A direction as x to the east of `centre`, y to its north, and z along it. Both are of unit length.
KERNEL_FN Point3 earth_seen_from(Point3 centre, Point3 direction) {
    Point3 east = point3_unit(point3(-centre.y, centre.x, 0));
    return point3(point3_dot(direction, east), point3_dot(direction, point3_cross(centre, east)),
                  point3_dot(direction, centre));
}

// Lambert's azimuthal map, which has room for the whole Earth.
KERNEL_FN Point3 earth_on_map(Point3 centre, Point3 point) {
    Point3 seen = earth_seen_from(centre, earth_direction(point));
    double scale = sqrt(2 / MAX(1 + seen.z, DBL_EPSILON));
    return point3(scale * seen.x, scale * seen.y, 0);
}

typedef struct {
    Points points;
    Point3 centre; // of a map
    double *out;
} EarthArgs;

KERNEL_DECLARE(earth_place_points, EarthArgs); // three coordinates for each
KERNEL_DECLARE(earth_map_points, EarthArgs);   // two

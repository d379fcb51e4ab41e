// Shortest lines on the WGS 84 ellipsoid, after Karney, "Algorithms for geodesics" (2013). PROJ has them too,
// but not on a GPU, nor with the same bits on every machine.
//
// A geodesic is a great circle on an auxiliary sphere, whose latitudes are the reduced ones and whose
// longitude runs a little ahead of the true one. That lead, the length and the area are integrals along the
// circle, and are so smooth that Gauss's rule gives them to within a millimetre.
#pragma once

#include "kernels/points/space.h"

#define EARTH_RADIUS 6378137.0 // metres, at the equator
#define EARTH_FLATTENING (1 / 298.257223563)
#define EARTH_POLAR_RADIUS (EARTH_RADIUS * (1 - EARTH_FLATTENING))
#define EARTH_ECCENTRICITY_SQUARED (EARTH_FLATTENING * (2 - EARTH_FLATTENING))
#define EARTH_SECOND_ECCENTRICITY_SQUARED (EARTH_ECCENTRICITY_SQUARED / (1 - EARTH_ECCENTRICITY_SQUARED))
#define EARTH_AREA 510065621724088.4 // square metres

#define GEODESIC_SHORT_ARC 0.01   // radians, up to which two points of Gauss's rule will do
#define GEODESIC_NEARLY_ROUND 2.9 // radians, from which the lead is found by halving
#define GEODESIC_PRECISION 1e-14  // of the lead, as a share of the longitude
#define GEODESIC_NUDGE 1e-20      // picks one of the two lines that join some nearly opposite points

enum {
    GEODESIC_MAX_STEPS = 20,
    GEODESIC_HALVINGS = 120,
};

typedef struct {
    double sin, cos;
} Turn;

// Exact at multiples of a right angle, so that 180 and -180 are one meridian.
KERNEL_FN Turn turn_of_degrees(double degrees) {
    int32_t quarters = math_round(degrees / 90);
    double sine, cosine;
    math_sincos((degrees - 90 * quarters) * MATH_DEGREE, &sine, &cosine);
    double first = quarters & 1 ? cosine : sine, second = quarters & 1 ? -sine : cosine;
    Turn turn = {quarters & 2 ? -first : first, quarters & 2 ? -second : second};
    return turn;
}

KERNEL_FN Turn turn_of_radians(double radians) {
    Turn turn;
    math_sincos(radians, &turn.sin, &turn.cos);
    return turn;
}

KERNEL_FN Turn reduced_latitude(double degrees) {
    Turn turn = turn_of_degrees(degrees);
    double sine = (1 - EARTH_FLATTENING) * turn.sin, length = sqrt(sine * sine + turn.cos * turn.cos);
    Turn reduced = {sine / length, fabs(turn.cos) / length};
    return reduced;
}

// Into (-180, 180], from within a turn of that.
KERNEL_FN double longitude_wrapped(double degrees) {
    return degrees > 180 ? degrees - 360 : degrees <= -180 ? degrees + 360 : degrees;
}

// In this file a point's x and y are its longitude and latitude. This is its place in metres from the centre.
KERNEL_FN Point3 earth_place(Point3 point) {
    Turn east = turn_of_degrees(point.x), north = reduced_latitude(point.y);
    double from_axis = EARTH_RADIUS * north.cos;
    return point3(from_axis * east.cos, from_axis * east.sin, EARTH_POLAR_RADIUS * north.sin);
}

// The point that lies in a direction from the centre.
KERNEL_FN Point3 earth_point_toward(Point3 way) {
    double from_axis = (1 - EARTH_ECCENTRICITY_SQUARED) * sqrt(way.x * way.x + way.y * way.y);
    return point3(math_atan2(way.y, way.x) / MATH_DEGREE, math_atan2(way.z, from_axis) / MATH_DEGREE, 0);
}

typedef struct {
    double arc;    // radians on the auxiliary sphere
    double lead;   // of that sphere's longitude, in radians
    double length; // metres
    double bulge;  // the area down to the equator, less that of the sphere's circle
} GeodesicSums;

// The divided difference of Karney's function t, as a series.
KERNEL_FN double geodesic_area_weight(double x) {
    const double e = EARTH_SECOND_ECCENTRICITY_SQUARED;
    double first = e + x, second = e * first + x * x, third = e * second + x * x * x;
    return 4.0 / 3 - 2.0 / 15 * first + 8.0 / 105 * second - 16.0 / 315 * third;
}

// Along the great circle between two reduced latitudes that are `east` apart.
KERNEL_RARE_FN GeodesicSums geodesic_sums(Turn from, Turn to, Turn east) {
    const double nodes[] = {0.5773502691896257, 0.1834346424956498, 0.5255324099163290, 0.7966664774136267,
                            0.9602898564975363};
    const double weights[] = {1, 0.3626837833783620, 0.3137066458778873, 0.2223810344533745,
                              0.1012285362903763};
    double across = to.cos * east.sin, up = from.cos * to.sin - from.sin * to.cos * east.cos;
    up = up == 0 ? GEODESIC_NUDGE : up;
    double chord = sqrt(across * across + up * up);
    Turn heading = {across / chord, up / chord};
    Turn at_equator = {heading.sin * from.cos,
                       sqrt(heading.cos * heading.cos + heading.sin * from.sin * heading.sin * from.sin)};
    double start = math_atan2(from.sin, heading.cos * from.cos);
    GeodesicSums sums = {math_atan2(chord, from.sin * to.sin + from.cos * to.cos * east.cos), 0, 0, 0};
    bool is_short = sums.arc < GEODESIC_SHORT_ARC;
    for (int i = is_short ? 0 : 2; i < (is_short ? 2 : 10); i++) {
        double sine = math_sin(start + sums.arc / 2 * (1 + (i % 2 ? nodes[i / 2] : -nodes[i / 2])));
        double x = EARTH_SECOND_ECCENTRICITY_SQUARED * at_equator.cos * at_equator.cos * sine * sine;
        double stretch = sqrt(1 + x), weight = weights[i / 2] * sums.arc / 2;
        sums.lead += weight / (1 + (1 - EARTH_FLATTENING) * stretch);
        sums.length += weight * stretch;
        sums.bulge -= weight * geodesic_area_weight(x) * sine / 2;
    }
    sums.lead *= EARTH_ECCENTRICITY_SQUARED * at_equator.sin;
    sums.length *= EARTH_POLAR_RADIUS;
    sums.bulge *= EARTH_ECCENTRICITY_SQUARED * EARTH_RADIUS * EARTH_RADIUS * at_equator.sin * at_equator.cos;
    return sums;
}

// Between nearly opposite points the lead changes too fast to be found by repeating. The unknown is how far
// the sphere's longitude falls short of half a turn, since that keeps its digits.
KERNEL_FN GeodesicSums geodesic_by_halving(Turn from, Turn to, double degrees) {
    double short_by = (180 - degrees) * MATH_DEGREE, low = 0, high = short_by;
    GeodesicSums sums = {0, 0, 0, 0};
    for (int step = 0; step < GEODESIC_HALVINGS; step++) {
        double middle = (low + high) / 2;
        Turn east = turn_of_radians(middle);
        east.cos = -east.cos;
        sums = geodesic_sums(from, to, east);
        if (middle == low || middle == high)
            break;
        if (middle + sums.lead < short_by)
            low = middle;
        else
            high = middle;
    }
    return sums;
}

// `degrees` is the difference of longitude, from 0 to 180.
KERNEL_FN GeodesicSums geodesic_eastward(Turn from, Turn to, double degrees) {
    double radians = degrees * MATH_DEGREE, tried = 0;
    GeodesicSums sums = geodesic_sums(from, to, turn_of_degrees(degrees));
    if (sums.arc > GEODESIC_NEARLY_ROUND)
        return geodesic_by_halving(from, to, degrees);
    for (int step = 0; step < GEODESIC_MAX_STEPS && fabs(sums.lead - tried) > GEODESIC_PRECISION * radians;
         step++) {
        tried = sums.lead;
        sums = geodesic_sums(from, to, turn_of_radians(radians + tried));
    }
    return sums;
}

// The degrees from one meridian east to another, by the shorter way.
KERNEL_FN double longitude_gap(double from, double to) {
    return longitude_wrapped(longitude_wrapped(to) - longitude_wrapped(from));
}

// Metres. It has the same bits both ways, and for mirror images, so that those tie.
KERNEL_RARE_FN double geodesic_distance(Point3 a, Point3 b) {
    double north = MAX(a.y, b.y), south = MIN(a.y, b.y);
    double far = north > -south ? north : -south, near = north > -south ? south : -north;
    double degrees = far == 90 ? 0 : fabs(longitude_gap(a.x, b.x));
    if (degrees == 0 && far == near)
        return 0;
    return geodesic_eastward(reduced_latitude(far), reduced_latitude(near), degrees).length;
}

typedef struct {
    double length;
    double area;    // between it and the equator: positive if it runs east in the north
    double degrees; // that it runs east
} GeodesicEdge;

KERNEL_RARE_FN GeodesicEdge geodesic_edge(Point3 a, Point3 b) {
    double degrees = longitude_gap(a.x, b.x);
    Turn from = reduced_latitude(a.y), to = reduced_latitude(b.y);
    GeodesicSums sums = geodesic_eastward(from, to, fabs(degrees));
    Turn half = turn_of_radians((fabs(degrees) * MATH_DEGREE + sums.lead) / 2);
    double first = from.sin / (1 + from.cos), second = to.sin / (1 + to.cos); // tangents of the half angles
    double excess = 2 * math_atan2(half.sin * (first + second), half.cos * (1 + first * second));
    double area = EARTH_AREA / (4 * MATH_PI) * excess + sums.bulge;
    GeodesicEdge edge = {sums.length, degrees < 0 ? -area : area, degrees};
    return edge;
}

// Of a polygon within a hemisphere, from the sums over its edges. One that goes once round holds a pole.
KERNEL_FN double geodesic_polygon_area(double area, double degrees) {
    return fabs(degrees) > 180 ? fabs(EARTH_AREA / 2 - fabs(area)) : fabs(area);
}

// Of two geodesics, the one with the longer chord may be the shorter, because the Earth's curvature varies by
// a hundredth. This is the greatest squared chord for which that can be so, with room for rounding.
KERNEL_FN double geodesic_rival_chord(double squared) {
    const double rounding = 1e-7, curvature_spread = 0.0062;
    double chord = sqrt(squared) + rounding;
    return chord * chord * (1 + 1e-10 + curvature_spread * squared / (EARTH_RADIUS * EARTH_RADIUS));
}

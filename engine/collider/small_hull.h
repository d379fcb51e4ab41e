// The hull of a set's most telling points, on one thread. A collider tries thousands of these, each in less
// time than the exact hull takes to launch a kernel, and it needs to stop at a number of vertices.
#pragma once

#include "kernels/collider/field.h"

#define SMALL_HULL_MAX_VERTICES 384
#define SMALL_HULL_SLACK 1e-10 // a point that is no farther outside is left out; sets are of about unit size

typedef struct {
    Plane plane;
    double doubt;        // how far rounding may have moved that plane
    uint16_t corners[3]; // counter-clockwise from outside
    bool is_live;
} SmallFace;

typedef struct {
    Point3 at;
    double height;
    uint32_t face;
} Outsider;

typedef struct {
    uint32_t vertex_count, face_count;
    uint32_t outsider_count; // the points that it does not hold
    Point3 vertices[SMALL_HULL_MAX_VERTICES];
    SmallFace faces[2 * SMALL_HULL_MAX_VERTICES];
} SmallHull;

// Four points far apart, and how far each lies from what the earlier ones span, along axes at right angles.
typedef struct {
    Point3 corners[4], axes[3];
    double sizes[3];
} PointSpread;

PointSpread points_spread(const Point3 *points, size_t count);

// Takes the farthest point again and again, up to `most` of them. The set must be solid. `outsiders` has room
// for all of it, and is left with those that were not taken.
void small_hull_make(SmallHull *hull, const Point3 *points, size_t count, uint32_t most, Outsider *outsiders);

double small_hull_volume(const SmallHull *hull);

// How far a hull's surface lies outside a mesh.
typedef struct {
    double volume;  // between them, roughly
    double deepest; // in cells
} HullExcess;

// It is sampled about every `spacing` cells.
HullExcess small_hull_excess(const SmallHull *hull, const DistanceField *field, double spacing);

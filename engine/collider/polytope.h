// A convex solid that is cut down by planes. Three edges meet at each corner, which keeps the cutting simple
// (Powell and Abel, "An exact general remeshing scheme", 2015); where more should, corners coincide.
#pragma once

#include "kernels/collider/solid_mesh.h"

#define POLYTOPE_MAX_CORNERS 1024 // a cut may need room for four times the corners that it begins with

typedef struct {
    Point3 at;
    uint16_t links[3]; // its neighbours, in order round it
    // For the caller's use. A new corner has a `depth` of NaN.
    uint16_t plane;
    double depth;
} PolytopeCorner;

typedef struct {
    uint32_t count;
    PolytopeCorner corners[POLYTOPE_MAX_CORNERS];
} Polytope;

// `low` and `high` are along the axes, which are at right angles and right-handed.
void polytope_make_box(Polytope *polytope, const Point3 axes[3], Point3 low, Point3 high);
void polytope_copy(Polytope *to, const Polytope *from);

// Keeps what is behind the plane. It leaves no corners if rounding has tangled the edges.
void polytope_clip(Polytope *polytope, Plane plane);

double polytope_volume(const Polytope *polytope);

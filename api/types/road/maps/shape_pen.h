// Traces a map's shapes, to measure them and perhaps to draw them. Failures are left on its context, and
// their messages continue the sentence "params.NAME ...".
#pragma once

#include "api/formats/gdal/projection.h"
#include "api/formats/vector/shapes.h"
#include "api/types/road/request.h"
#include "engine/road/grow/polygon_map.h"

#define WIDEST_DEGREES 10.0 // that shapes may span to be suspected of being in degrees

typedef struct {
    // These are set before it is used.
    Context *context;
    PolygonMap *map;        // NULL if the shapes are only measured
    PolygonMap *outlines;   // if not NULL, it is given the edges of polygons too, and is never filled
    Bounds frame;           // of the map, in the units of the shapes once they are projected
    bool is_on_earth;       // those units are degrees
    Projection *projection; // NULL if there is no need of one
    double line_width;      // in metres; 0 leaves lines out
    double line_radius;     // in pixels
    bool measures_all;      // even the points and lines that it would not draw

    // What it has traced.
    size_t polygons, lines, others;
    Bounds seen;
    double turned_west, turned_east; // of what it has seen, with longitudes counted from 0 to 360

    // The path that it is on, in the frame's units.
    GeometryKind kind;
    size_t path_length, positions;
    double start[2], last[2]; // the last is kept even if nothing is drawn
    double turns; // degrees that have been added to its longitudes since it crossed the 180th meridian
} ShapePen;

ShapePen shape_pen_open(Context *context);

// These are a ShapeVisitor's steps.
bool shape_pen_begin(ShapePen *pen, GeometryKind kind);
bool shape_pen_add(ShapePen *pen, const double position[3]);
void shape_pen_end_path(ShapePen *pen);
void shape_pen_end(ShapePen *pen);

// The box of the shapes on Earth, with room for the width of lines. If they lie on both sides of the 180th
// meridian, its east is above 180.
Bounds shape_pen_bounds(const ShapePen *pen);

bool shape_pen_fits_degrees(const ShapePen *pen);
bool shape_pen_misses_frame(const ShapePen *pen);

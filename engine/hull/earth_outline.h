// Lines on the Earth as maps need them: with so many points that the stretches between those are straight.
#pragma once

#include "engine/points/points.h"

// Traces a ring of three vertices or more, a line of two, or a point. Longitudes go on past 180 and -180
// without a jump, from a first one between those. A ring's first point is repeated at its end, a turn further
// if it goes round a pole. Returns the count, and with `out` also writes the points.
size_t earth_trace(const Points *vertices, Point2 *out);

enum {
    EARTH_CUT_SPARE = 8, // points that cutting may add
};

// What a traced outline is on a map from -180 to 180: one piece, or two if it crosses there. A ring's pieces
// are closed, and one round a pole goes up to it.
typedef struct {
    Point2 *points[2]; // the caller gives each room for the outline and EARTH_CUT_SPARE more
    size_t sizes[2];
    int count;
} EarthPieces;

void earth_cut(const Point2 *outline, size_t count, bool is_ring, EarthPieces *pieces);

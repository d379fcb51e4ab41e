// Fits awkward shapes to a tile with GEOS: cuts them at its buffer, and mends polygons that rounding has
// tangled.
#pragma once

#include "api/formats/tiles/mvt_path.h"

// The caller fills in the first three fields, and zeroes the rest.
typedef struct {
    MvtCommands *commands;
    double low, high; // the buffer's bounds, along both axes
    void *geos;       // opened when it is first needed
    double *points;
    size_t room;
} MvtFitter;

// Adds what is left of a line, or of a polygon's outline and holes. Each path has room for one more point.
void mvt_fit(MvtFitter *fitter, const TilePath *paths, size_t count, GeometryKind kind, bool needs_cutting);

void mvt_fitter_close(MvtFitter *fitter);

// Finds how a georeferenced raster lies under the world, whose rows and columns follow latitude and
// longitude.
#pragma once

#include "api/formats/gdal/projection.h"
#include "api/formats/gdal/warp.h"
#include "api/formats/image/image_read.h"
#include "api/types/road/request.h"

#define PLACEMENT_MAX_SIDE 4096

// The box around a raster. Returns false if its border does not all lie on Earth.
bool placement_find_bounds(const Image *header, Projection *projection, Bounds *bounds);

typedef struct {
    ImageWindow window;    // the part of the raster that the world needs
    WarpGrid grid;         // in the window's pixels
    int32_t width, height; // of a map that keeps the raster's detail, as far as it may
    double pixel_size;     // of that map, in the raster's pixels
    WarpMethod method;
    bool is_window;  // whether that map's pixels are simply the window's
    bool is_torn;    // whether the world lies across a cut in the projection, and so cannot be filled
    bool overlaps;   // whether the raster and the world do at all
    double coverage; // about how much of the world has the raster under it, from 0 to 1
} MapPlacement;

void placement_plan(MapPlacement *placement, const Image *header, Projection *projection,
                    const Bounds *bounds, bool is_heights);

// The columns of a row of the window that lie under the world, from `first` up to `end`. There may be none.
void placement_row_span(const MapPlacement *placement, uint32_t row, uint32_t *first, uint32_t *end);

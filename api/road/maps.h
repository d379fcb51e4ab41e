// A road job's maps, from whatever they were given as: an image, polygons, GeoJSON or a segment job.
#pragma once

#include "api/road/request.h"

// What can be learnt of a map quickly.
typedef struct {
    uint32_t width, height; // 0 for polygons, and for a map that is absent or at fault
    bool is_tiff;
    bool is_placed; // by its own coordinates, which lie within `bounds`
    Bounds bounds;
    size_t memory; // that loading it takes at most
} MapHeader;

// `faults` may be NULL for a map that has been checked.
MapHeader road_map_header(const Input *input, const char *name, Faults *faults);

// Only the pixels, width and height are set. The pixels are in the context's arena.
Raster road_map_load(Context *context, const RoadRequest *request, MapKind kind);

// map_polygons.c: {"polygons": ...} and GeoJSON, from a file or inline. The pixels are bytes.
bool road_polygons_are_in(const Input *input);
MapHeader road_polygons_header(const Input *input, const char *name, Faults *faults);
Raster road_polygons_load(Context *context, const RoadRequest *request, MapKind kind, bool marks_outline);

static inline void bounds_include(Bounds *bounds, const double point[2]) {
    *bounds = (Bounds){MIN(bounds->west, point[0]), MIN(bounds->south, point[1]), MAX(bounds->east, point[0]),
                       MAX(bounds->north, point[1])};
}

#define BOUNDS_OF_NOTHING ((Bounds){INFINITY, INFINITY, -INFINITY, -INFINITY})

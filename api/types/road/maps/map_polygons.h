// Maps that are given as shapes: {"polygons": ...} or GeoJSON, in a file or inline, or a file that GDAL
// reads. Their pixels are bytes.
#pragma once

#include "api/types/road/maps/map_header.h"

bool road_polygons_are_in(const Input *input);
MapHeader road_polygons_header(const Input *input, MapKind kind, Faults *faults);

typedef struct {
    int width, height;
} PolygonMapSize;

PolygonMapSize road_polygons_size(const RoadParams *road);
size_t road_polygons_reading_memory(const Input *input); // what loading takes beside the pixels
Raster road_polygons_load(Context *context, const RoadRequest *request, MapKind kind, bool marks_outline);

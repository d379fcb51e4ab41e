// Maps that are given as shapes: {"polygons": ...} or GeoJSON, in a file or inline, or a file that GDAL
// reads. Their pixels are bytes.
#pragma once

#include "api/types/road/maps/map_header.h"
#include "engine/road/grow/polygon_map.h"

bool road_polygons_are_in(const Input *input);
MapHeader road_polygons_header(const Input *input, MapKind kind, Faults *faults);

typedef struct {
    int width, height;
} PolygonMapSize;

PolygonMapSize road_polygons_size(const RoadParams *road);
size_t road_polygons_reading_memory(const Input *input); // what loading takes beside the pixels

typedef struct {
    Raster filled;
    PolygonMap outlines; // of a site only: white where the edge of a polygon passes
    size_t shape_count;
} ShapeMap;

ShapeMap road_polygons_load(Context *context, const RoadRequest *request, MapKind kind, bool marks_outline);

// A contour as whole rings, for writers of vector formats. The rasteriser has no need of them.
#pragma once

#include "engine/draw/drawing.h"

// The area where the field is at `level` or above, as one shape or none, in the arena. The context is on the
// CPU.
Shapes contour_trace(Context *context, const SampleGrid *field, float level);

// A list of polygons in the arena, as in Shapes. It starts zeroed.
typedef struct {
    uint32_t count, ring_count, point_count;
    double *points;
    uint32_t *ring_starts, *shape_starts;
    uint8_t *tags;
} ContourPolygons;

// Adds the same area as a polygon for each of its parts: the outline counter-clockwise, and then the holes
// clockwise. Corners in the middle of a level or upright side are left out, and so are parts and holes below
// `least_area`.
void contour_add_polygons(Context *context, const SampleGrid *field, float level, double least_area,
                          uint8_t tag, ContourPolygons *polygons);

Shapes contour_polygon_shapes(const ContourPolygons *polygons);

// Reads the canonical mesh off a finished surface, in two steps. Between them the caller scans
// `args.numbers`, which has room for one more than the points.
#pragma once

#include "kernels/hull/facets.h"
#include "kernels/runtime/context.h"

typedef struct {
    FacetArgs args;
    uint32_t live_count, point_count;
} Facets;

Facets facets_find(Context *context, HullSurface surface, uint32_t face_count, uint32_t point_count);

// Makes `args.indices` and `args.triangles`, and frees the surface's faces.
void facets_cut(Context *context, Facets *facets, uint32_t vertex_count, uint32_t triangle_count);

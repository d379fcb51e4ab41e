// The surface of a volume: a closed manifold, with its faces outward.
#pragma once

#include "engine/coral/volume.h"

typedef struct {
    double *positions; // in lattice units
    float *normals;
    uint8_t *colors;
    uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} Surface;

// Leaves the normals unset. Too many triangles fail the context.
Surface surface_make(Context *context, const Volume *volume, const CoralShape *shape);

// Removes the shells of sealed hollows, which would trap resin and count as pieces.
void surface_fill_hollows(Context *context, Surface *surface);

void surface_find_normals(Context *context, Surface *surface);

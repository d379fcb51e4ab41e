// A coral's smooth surface: a closed manifold with its faces outward, in the back end's memory.
#pragma once

#include "engine/scene/scene.h"
#include "kernels/coral_model/marching.h"

typedef struct {
    Mesh mesh; // in lattice units, and without normals
    uint32_t piece_count;
} CoralSurface;

// This counts the triangles of sealed hollows too.
uint32_t surface_count_triangles(Context *context, const Volume *volume);

// This and the next free the volume. Too many triangles fail the context.
Mesh surface_with_hollows(Context *context, const Volume *volume, CoralPaint paint);

// Leaves out the shells of sealed hollows, which would trap resin and count as pieces.
CoralSurface surface_of_solid(Context *context, const Volume *volume, CoralPaint paint);

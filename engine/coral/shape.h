// A grown coral as a mesh or a picture. These run on the CPU.
#pragma once

#include "engine/coral/coral.h"
#include "engine/render.h"

typedef enum {
    CORAL_SMOOTH,
    CORAL_VOXELS,
    CORAL_CUBES,
} CoralStyle;

typedef struct {
    const Result *result;
    uint64_t seed;
    CoralForm form;
    bool substrate;

    CoralStyle style;
    Color color;
    uint32_t count;       // how many of the first particles to show
    double size;          // of the longest side; 0 keeps lattice units
    double min_thickness; // in the units of `size`, and a quarter of it at most; smooth only
    bool base;            // smooth only
} CoralShape;

Color coral_color(CoralForm form);

// The mesh lives in the context's arena.
Mesh coral_mesh(Context *context, const CoralShape *shape);

// Framed on the whole coral whatever the count, so that pictures of its growth share one camera.
Picture coral_picture(Context *context, const CoralShape *shape, RenderView view);

// Bytes that each takes from the arena, at most.
size_t coral_mesh_memory(const CoralShape *shape);
size_t coral_picture_memory(const CoralShape *shape, int width, int height);

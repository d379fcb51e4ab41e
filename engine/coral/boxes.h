// The styles made of boxes: `voxels`, the lattice's exposed faces, and `cubes`, a few tumbled cubes
// for each particle. They are made a chunk at a time.
#pragma once

#include "engine/coral/skeleton.h"

enum {
    BOXES_CHUNK_VERTICES = 4096 * 24
};

typedef struct {
    CoralShape shape;
    const Ball *balls;
    const uint8_t *open_faces; // NULL for cubes
    uint64_t triangle_count;
    double scale;
} Boxes;

// The model lives in the context's arena, at scale 1. NULL once the context has failed.
Boxes *boxes_make(Context *context, const CoralShape *shape);

Mesh boxes_mesh(const Boxes *boxes, int decimals);

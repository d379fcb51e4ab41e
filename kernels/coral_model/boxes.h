// The styles made of boxes: the exposed faces of a lattice's cells, or a few tumbled cubes in each.
#pragma once

#include "kernels/coral_model/paint.h"
#include "kernels/coral_model/skeleton.h"
#include "kernels/scene/mesh.h"

enum {
    BOX_CORNERS = 8,
    BOX_TRIANGLES = 12,
    CUBES_IN_CELL = 3,
};

typedef struct {
    const Site *cells;
    uint32_t cell_count;
    const Ball *balls;         // give each cell its tint
    const uint8_t *open_faces; // as in neighbours.h; NULL for cubes
    const uint8_t *pinches;    // as in pinches.h; NULL to leave them as they are
    float cell_side;
    CoralPaint paint;
    uint64_t seed;

    // Index 0 of a launch is this cell.
    uint32_t first_cell;
    uint32_t *first_vertex, *first_triangle; // of each cell's faces; their numbers, before a scan
    Mesh mesh;
} BoxArgs;

KERNEL_DECLARE(boxes_count_faces, BoxArgs);
KERNEL_DECLARE(boxes_emit_faces, BoxArgs);
KERNEL_DECLARE(boxes_emit_cubes, BoxArgs);

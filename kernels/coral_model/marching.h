// Marching cubes (Lorensen and Cline 1987), a slice of a brick at a time.
//
// Corner c of a cell has x, y and z in bits 0, 1 and 2. An edge is 4 times its lower corner plus its axis.
#pragma once

#include "kernels/coral_model/paint.h"
#include "kernels/coral_model/volume.h"
#include "kernels/scene/mesh.h"

enum {
    CUBE_CASES = 256,
    CUBE_MOST_TRIANGLES = 5,
};

// The triangles in a cell with one set of corners inside the body.
typedef struct {
    uint8_t count, edges[3 * CUBE_MOST_TRIANGLES];
} CubeCase;

typedef struct {
    Volume volume;
    const CubeCase *cases;
    CoralPaint paint;

    // A voxel owns the three edges that leave it in the positive directions. The low three bits of its mark
    // say which of them the surface crosses. The bits above give the number, within the slice, of the first
    // of those vertices. Only the cells that the surface passes through have a mark.
    uint16_t *marks;
    uint32_t *first_vertex, *first_triangle; // of each slice; their numbers, before a scan

    Mesh mesh;
    // For each vertex, and may be NULL. If the vertex is on an edge along x, this rises with x, and is even
    // if the body lies on the side of greater x. Otherwise it is UINT32_MAX.
    uint32_t *crossings;
} MarchingArgs;

KERNEL_DECLARE(marching_count, MarchingArgs); // for each slice
KERNEL_DECLARE(marching_emit, MarchingArgs);  // for each slice; leaves a tint in place of each colour
KERNEL_DECLARE(marching_paint, MarchingArgs); // for each vertex

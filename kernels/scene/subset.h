// Copies some of a mesh's vertices and triangles, in their order.
#pragma once

#include "kernels/scene/mesh.h"

typedef struct {
    Mesh whole, subset;
    const uint8_t *keeps_vertex;
    uint8_t *keeps_triangle;
    const uint32_t *kept;  // the vertices or the triangles that stay
    uint32_t *new_numbers; // of the vertices that stay
} SubsetArgs;

KERNEL_DECLARE(subset_copy_vertices, SubsetArgs);  // for each vertex that stays
KERNEL_DECLARE(subset_mark_triangles, SubsetArgs); // for each triangle
KERNEL_DECLARE(subset_copy_triangles, SubsetArgs); // for each triangle that stays

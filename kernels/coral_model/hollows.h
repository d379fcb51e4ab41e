// Tells the shells of sealed hollows from those of the body. A ray along x that meets a shell at its least x
// enters what the shell encloses. So the shell is a hollow's if the body does not lie beyond that crossing.
#pragma once

#include "kernels/scene/mesh.h"

typedef struct {
    Mesh mesh;
    const uint32_t *crossings; // as in marching.h
    uint32_t *shells;          // disjoint sets of vertices
    uint32_t *least_crossings; // at the lowest vertex of each shell
    uint8_t *keeps_vertex;
    uint32_t *piece_count; // one number, 0 at first: the shells that stay
} HollowArgs;

KERNEL_DECLARE(hollows_start, HollowArgs);       // for each vertex
KERNEL_DECLARE(hollows_join_shells, HollowArgs); // for each triangle
KERNEL_DECLARE(hollows_find_sides, HollowArgs);  // for each vertex
KERNEL_DECLARE(hollows_mark, HollowArgs);        // for each vertex

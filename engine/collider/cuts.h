#pragma once

#include "kernels/collider/cuts.h"
#include "kernels/runtime/context.h"

typedef struct {
    CutNode *nodes; // in host memory
    uint32_t node_count, leaf_count;
} CutTree;

// Cuts space into cells, until the mesh in each is within `depth` cells of the field from convex, or there
// are `most_leaves`. The mesh and the field are in the back end's memory.
CutTree cuts_find(Context *context, const SolidMesh *mesh, const DistanceField *field, uint32_t most_leaves,
                  double depth);

size_t cuts_memory(size_t triangles, uint32_t most_leaves);

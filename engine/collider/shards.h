#pragma once

#include "kernels/collider/shards.h"
#include "kernels/runtime/context.h"

// The mesh's vertices, and the corners of the shards that the cuts make of its triangles. The mesh, the nodes
// and the new blocks are in the back end's memory.
ShardPoints shards_list(Context *context, const SolidMesh *mesh, const CutNode *nodes);

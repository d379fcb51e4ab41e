// The kernel of engine/collider/shards.c. It goes over the mesh's vertices and then its triangles.
#pragma once

#include "kernels/collider/solid_mesh.h"

typedef struct {
    Point3 *points;
    uint64_t *leaves; // for each
    uint32_t *order;  // 0, 1, 2 and so on, to be sorted along with those
    uint32_t count;
} ShardPoints;

typedef struct {
    SolidMesh mesh;
    const CutNode *nodes;
    uint32_t *starts; // for each index, how many points it gives; then scanned
    uint64_t *total;  // of those that triangles give
    ShardPoints out;  // without arrays while they are counted
} ShardArgs;

KERNEL_DECLARE(shard_list_points, ShardArgs);

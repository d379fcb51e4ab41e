#include "engine/collider/shards.h"

#include "kernels/runtime/primitives.h"

ShardPoints shards_list(Context *context, const SolidMesh *mesh, const CutNode *nodes) {
    size_t items = (size_t)mesh->vertex_count + mesh->triangle_count;
    ShardArgs args = {*mesh, nodes, CONTEXT_NEW_ZEROED(context, uint32_t, items + 1),
                      CONTEXT_NEW_ZEROED(context, uint64_t, 1)};
    shard_list_points(context, items, &args);
    uint64_t total;
    context_download(context, &total, args.total, sizeof total);
    if (total > POINTS_MAX)
        context_fail(context, STATUS_TOO_LARGE,
                     "the cuts cross the mesh at more than the limit of %d points; ask for fewer parts",
                     POINTS_MAX);
    uint32_t count = primitive_scan(context, args.starts, items + 1);
    args.out = (ShardPoints){CONTEXT_NEW(context, Point3, count), CONTEXT_NEW(context, uint64_t, count),
                             CONTEXT_NEW(context, uint32_t, count), count};
    shard_list_points(context, items, &args);
    context_free(context, args.starts);
    return args.out;
}

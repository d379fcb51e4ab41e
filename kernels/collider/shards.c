#include "kernels/collider/shards.h"

enum {
    MAX_CORNERS = CUT_MAX_DEPTH + 8, // each cut adds one, and rounding perhaps a few more
};

typedef struct {
    Point3 corners[MAX_CORNERS];
    uint32_t count;
} Shard;

KERNEL_FN void put_point(const ShardArgs *a, uint32_t at, Point3 point, uint32_t leaf) {
    if (!a->out.points)
        return;
    a->out.points[at] = point;
    a->out.leaves[at] = leaf;
    a->out.order[at] = at;
}

// The sides of a plane on which a shard has corners. One on the plane counts as behind it.
enum {
    SIDE_BEHIND = 1,
    SIDE_BEFORE = 2,
    BOTH_SIDES = SIDE_BEHIND | SIDE_BEFORE,
};

KERNEL_FN uint32_t sides_of(const Shard *shard, Plane plane) {
    uint32_t sides = 0;
    for (uint32_t i = 0; i < shard->count; i++)
        sides |= plane_height(plane, shard->corners[i]) > 0 ? SIDE_BEFORE : SIDE_BEHIND;
    return sides;
}

// A crossing is worked out from the end that is behind, so all who share an edge get the same point.
KERNEL_FN void clip_shard(const Shard *shard, Plane plane, bool keeps_front, Shard *out) {
    out->count = 0;
    for (uint32_t i = 0; i < shard->count && out->count + 2 <= MAX_CORNERS; i++) {
        Point3 from = shard->corners[i], to = shard->corners[i + 1 < shard->count ? i + 1 : 0];
        double here = plane_height(plane, from), there = plane_height(plane, to);
        if ((here > 0) == keeps_front)
            out->corners[out->count++] = from;
        if ((here > 0) != (there > 0))
            out->corners[out->count++] = here > 0 ? point3_mix(to, from, there / (there - here))
                                                  : point3_mix(from, to, here / (here - there));
    }
}

// Lists the corners of a triangle's shard in each leaf, unless it is whole in one. In place of a stack, it
// goes down from the root for each. `fronts` has a bit for each cut that it straddles on the way: whether to
// go before it.
KERNEL_FN uint32_t list_shards(const ShardArgs *a, Facet facet, uint32_t first) {
    uint32_t count = 0;
    Shard shards[2];
    for (uint64_t fronts = 0;;) {
        int straddled = 0;
        uint32_t node = 0;
        shards[0].corners[0] = facet.a;
        shards[0].corners[1] = facet.b;
        shards[0].corners[2] = facet.c;
        shards[0].count = 3;
        while (a->nodes[node].behind) {
            uint32_t sides = sides_of(&shards[straddled % 2], a->nodes[node].plane);
            bool is_front = sides == BOTH_SIDES ? fronts >> straddled & 1 : sides == SIDE_BEFORE;
            if (sides == BOTH_SIDES) {
                clip_shard(&shards[straddled % 2], a->nodes[node].plane, is_front,
                           &shards[(straddled + 1) % 2]);
                straddled++;
            }
            node = a->nodes[node].behind + is_front;
        }
        for (uint32_t i = 0; straddled > 0 && i < shards[straddled % 2].count; i++)
            put_point(a, first + count++, shards[straddled % 2].corners[i], node);
        int last_behind = bits_needed(~fronts & ((1ULL << straddled) - 1)) - 1;
        if (last_behind < 0)
            return count;
        fronts = (fronts & ((1ULL << last_behind) - 1)) | 1ULL << last_behind;
    }
}

KERNEL_WITH_GRAIN(shard_list_points, ShardArgs, KERNEL_GRAIN / 8) {
    uint32_t first = a->out.points ? a->starts[i] : 0, count = 1;
    if (i < a->mesh.vertex_count) {
        put_point(a, first, a->mesh.vertices[i],
                  a->out.points ? leaf_of(a->nodes, 0, a->mesh.vertices[i]) : 0);
    } else if (!a->out.points || a->starts[i + 1] > first) {
        count = list_shards(a, solid_facet(&a->mesh, i - a->mesh.vertex_count), first);
        if (!a->out.points && count > 0)
            atomic_add_u64(a->total, count);
    }
    if (!a->out.points)
        a->starts[i] = count;
}

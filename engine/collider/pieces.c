// A piece is the part of the solid in one cell. Its hull is spanned by the mesh's vertices there, the points
// where the cuts cross the mesh's triangles, and those corners of the cell that lie inside the solid.
#include "engine/collider/pieces.h"

#include "engine/collider/polytope.h"
#include "engine/collider/shards.h"
#include "engine/collider/small_hull.h"
#include "engine/points/points.h"
#include "kernels/runtime/primitives.h"

enum {
    MAX_CELL_CORNERS = 2 * (CUT_MAX_DEPTH + 6),
};

// The points of the surface, sorted by leaf, in host memory.
typedef struct {
    const Point3 *points;
    const uint64_t *leaves;
    uint32_t count;
} SurfacePoints;

static SurfacePoints clip_mesh(Context *context, const SolidMesh *mesh, const CutTree *tree) {
    ShardPoints shards =
        shards_list(context, mesh, context_import(context, tree->nodes, tree->node_count * sizeof(CutNode)));
    uint32_t count = shards.count;
    primitive_sort(context, shards.leaves, shards.order, count, bits_needed(tree->node_count - 1));
    Points sorted =
        points_gather(context, &(Points){(const double *)shards.points, count, 3}, shards.order, count);
    context_free(context, shards.points);
    context_free(context, shards.order);
    return (SurfacePoints){context_fetch(context, (void *)sorted.coordinates, count * sizeof(Point3)),
                           context_fetch(context, shards.leaves, count * sizeof(uint64_t)), count};
}

// Returns how many it has written.
static uint32_t list_inner_corners(const CutTree *tree, uint32_t leaf, const DistanceField *field,
                                   Polytope *cell, Point3 *out) {
    const Point3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    polytope_make_box(
        cell, axes, field->origin,
        point3_step(field->origin, point3(field->size[0], field->size[1], field->size[2]), field->cell));
    for (uint32_t node = leaf; node > 0; node = tree->nodes[node].parent) {
        const CutNode *parent = &tree->nodes[tree->nodes[node].parent];
        double side = node == parent->behind ? 1 : -1;
        polytope_clip(cell, (Plane){point3_times(parent->plane.normal, side), parent->plane.offset * side});
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < MIN(cell->count, MAX_CELL_CORNERS); i++)
        if (field_at(field, cell->corners[i].at) < -FIELD_NOISE)
            out[count++] = cell->corners[i].at;
    return count;
}

PointSets pieces_gather(Context *context, const SolidMesh *mesh, const DistanceField *field,
                        const CutTree *tree) {
    SurfacePoints surface = clip_mesh(context, mesh, tree);
    PointSets sets = {
        CONTEXT_NEW_HOST(context, Point3, surface.count + (size_t)tree->leaf_count * MAX_CELL_CORNERS),
        CONTEXT_NEW_HOST(context, uint32_t, (size_t)tree->leaf_count + 1)};
    Polytope *cell = CONTEXT_NEW_HOST(context, Polytope, 1);
    if (!context_ok(context))
        return (PointSets){0};
    sets.starts[0] = 0;
    for (uint32_t node = 0, taken = 0, size = 0; node < tree->node_count; node++) {
        if (tree->nodes[node].behind)
            continue;
        while (taken < surface.count && surface.leaves[taken] == node)
            sets.points[size++] = surface.points[taken++];
        size += list_inner_corners(tree, node, field, cell, sets.points + size);
        if (size > sets.starts[sets.count])
            sets.starts[++sets.count] = size;
    }
    context_free(context, surface.points);
    context_free(context, surface.leaves);
    return sets;
}

typedef struct {
    PointSets sets;
    PointSpread *spreads;
} Spreading;

static void find_spread(void *state, size_t set, int thread) {
    Spreading *spreading = state;
    const uint32_t *starts = spreading->sets.starts + set;
    spreading->spreads[set] = points_spread(spreading->sets.points + starts[0], starts[1] - starts[0]);
}

// They are the last of its axes.
static int thin_axes(const PointSpread *spread, double thickness) {
    int axis = 0;
    while (axis < 3 && spread->sizes[axis] >= thickness)
        axis++;
    return 3 - axis;
}

PointSets pieces_thicken(Context *context, PointSets sets, double thickness) {
    Spreading spreading = {sets, CONTEXT_NEW_HOST(context, PointSpread, sets.count)};
    context_parallel(context, sets.count, find_spread, &spreading);
    PointSets thick = {.starts = CONTEXT_NEW_HOST(context, uint32_t, (size_t)sets.count + 1),
                       .count = sets.count};
    if (!context_ok(context))
        return (PointSets){0};
    thick.starts[0] = 0;
    for (uint32_t set = 0; set < sets.count; set++)
        thick.starts[set + 1] = thick.starts[set] + ((sets.starts[set + 1] - sets.starts[set])
                                                     << thin_axes(&spreading.spreads[set], thickness));
    if (thick.starts[sets.count] == sets.starts[sets.count])
        return sets;
    Point3 *out = thick.points = CONTEXT_NEW_HOST(context, Point3, thick.starts[sets.count]);
    for (uint32_t set = 0; out && set < sets.count; set++) {
        int thin = thin_axes(&spreading.spreads[set], thickness);
        for (uint32_t i = 0; i < thick.starts[set + 1] - thick.starts[set]; i++, out++) {
            *out = sets.points[sets.starts[set] + (i >> thin)];
            for (int axis = 0; axis < thin; axis++)
                *out = point3_step(*out, spreading.spreads[set].axes[2 - axis],
                                   i >> axis & 1 ? thickness : -thickness);
        }
    }
    context_free(context, sets.points);
    return thick;
}

#include "engine/scene/mesh_edit.h"

#include "engine/scene/measure.h"
#include "kernels/runtime/primitives.h"
#include "kernels/scene/normals.h"
#include "kernels/scene/scale.h"
#include "kernels/scene/subset.h"

static void keep_triangles(Context *context, SubsetArgs *args) {
    uint32_t count = args->whole.triangle_count, *kept = CONTEXT_NEW(context, uint32_t, count);
    args->keeps_triangle = CONTEXT_NEW(context, uint8_t, count);
    subset_mark_triangles(context, count, args);
    args->subset.triangle_count = primitive_compact(context, args->keeps_triangle, count, kept);
    context_free(context, args->keeps_triangle);
    args->subset.triangles = CONTEXT_NEW(context, uint32_t, 3 * (size_t)args->subset.triangle_count);
    args->kept = kept;
    subset_copy_triangles(context, args->subset.triangle_count, args);
    context_free(context, kept);
    context_free(context, args->whole.triangles);
}

void mesh_keep_vertices(Context *context, Mesh *mesh, const uint8_t *keeps) {
    uint32_t *kept = CONTEXT_NEW(context, uint32_t, mesh->vertex_count);
    uint32_t count = primitive_compact(context, keeps, mesh->vertex_count, kept);
    if (count == mesh->vertex_count) {
        context_free(context, kept);
        return;
    }
    SubsetArgs args = {.whole = *mesh, .subset.vertex_count = count, .keeps_vertex = keeps, .kept = kept};
    args.subset.positions = CONTEXT_NEW(context, Vec3, count);
    args.subset.colors = mesh->colors ? CONTEXT_NEW(context, Color, count) : NULL;
    args.new_numbers = CONTEXT_NEW(context, uint32_t, mesh->vertex_count);
    subset_copy_vertices(context, count, &args);
    context_free(context, kept);
    context_free(context, mesh->positions);
    context_free(context, mesh->colors);
    keep_triangles(context, &args);
    context_free(context, args.new_numbers);
    *mesh = args.subset;
}

void mesh_add_normals(Context *context, Mesh *mesh, float usual_edge) {
    mesh->normals = CONTEXT_NEW(context, Vec3, mesh->vertex_count);
    NormalArgs args = {*mesh, usual_edge, CONTEXT_NEW_ZEROED(context, uint64_t, mesh->vertex_count)};
    normals_add_faces(context, mesh->triangle_count, &args);
    normals_finish(context, mesh->vertex_count, &args);
    context_free(context, args.sums);
}

void mesh_scale(Context *context, const Mesh *mesh, double scale) {
    scene_scale_points(context, mesh->vertex_count, &(ScaleArgs){mesh->positions, scale});
}

double scene_scale_to_size(Context *context, const Scene *scene, double size) {
    Box3 box = box3_empty();
    for (size_t i = 0; i < scene->part_count; i++) {
        Box3 own = mesh_bounds(context, &scene->parts[i].mesh);
        box = box3_with(box3_with(box, own.low), own.high);
    }
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = MAX(longest, (double)vec3_along(box.high, axis) - vec3_along(box.low, axis));
    double scale = longest > 0 ? size / longest : 1;
    for (size_t i = 0; i < scene->part_count; i++)
        mesh_scale(context, &scene->parts[i].mesh, scale);
    return scale;
}

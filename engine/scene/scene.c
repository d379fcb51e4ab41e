#include "engine/scene/scene.h"

Mesh mesh_allocate(Context *context, uint32_t vertex_count, uint32_t triangle_count, bool has_colors) {
    return (Mesh){.positions = CONTEXT_NEW(context, Vec3, vertex_count),
                  .colors = has_colors ? CONTEXT_NEW(context, Color, vertex_count) : NULL,
                  .triangles = CONTEXT_NEW(context, uint32_t, 3 * (size_t)triangle_count),
                  .vertex_count = vertex_count,
                  .triangle_count = triangle_count};
}

void mesh_free(Context *context, const Mesh *mesh) {
    const void *arrays[] = {mesh->positions, mesh->normals, mesh->colors,  mesh->uvs,
                            mesh->triangles, mesh->ids,     mesh->tangents};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        context_free(context, arrays[i]);
}

void scene_add(Context *context, Scene *scene, const ScenePart *part) {
    if (part->mesh.triangle_count == 0 || part_copies(part) == 0)
        return;
    size_t count = scene->part_count;
    // The list doubles whenever its length is a power of two.
    if (count == 0)
        scene->parts = CONTEXT_NEW_HOST(context, ScenePart, 1);
    else if ((count & (count - 1)) == 0)
        scene->parts = context_resize(context, scene->parts, count, 2 * count, sizeof *part);
    if (context_ok(context))
        scene->parts[scene->part_count++] = *part;
    else
        scene->part_count = 0;
}

uint64_t scene_vertex_count(const Scene *scene) {
    uint64_t count = 0;
    for (size_t i = 0; i < scene->part_count; i++)
        count += part_copies(&scene->parts[i]) * scene->parts[i].mesh.vertex_count;
    return count;
}

uint64_t scene_triangle_count(const Scene *scene) {
    uint64_t count = 0;
    for (size_t i = 0; i < scene->part_count; i++)
        count += part_copies(&scene->parts[i]) * scene->parts[i].mesh.triangle_count;
    return count;
}

bool scene_check_size(Context *context, uint64_t triangle_count) {
    if (triangle_count <= SCENE_MAX_TRIANGLES)
        return context_ok(context);
    return context_fail(context, STATUS_TOO_LARGE, "the mesh would pass the limit of %d triangles",
                        SCENE_MAX_TRIANGLES);
}

// A part of a scene as a format without instances or textures sees it: one mesh, in which each instance's
// vertices and triangles follow those of the one before.
#pragma once

#include "engine/scene/scene.h"

static inline size_t flattened_vertex_count(const ScenePart *part) {
    return part_copies(part) * part->mesh.vertex_count;
}

static inline size_t flattened_triangle_count(const ScenePart *part) {
    return part_copies(part) * part->mesh.triangle_count;
}

// The mesh's own vertex that this one is a copy of.
static inline size_t flattened_original(const ScenePart *part, size_t vertex) {
    return part->instances ? vertex % part->mesh.vertex_count : vertex;
}

static inline void flattened_position(const ScenePart *part, size_t vertex, double position[3]) {
    if (part->exact_positions) {
        memcpy(position, &part->exact_positions[3 * vertex], 3 * sizeof *position);
        return;
    }
    Vec3 at = part->mesh.positions[flattened_original(part, vertex)];
    if (part->instances)
        at = instance_place(&part->instances[vertex / part->mesh.vertex_count], at);
    position[0] = at.x;
    position[1] = at.y;
    position[2] = at.z;
}

// The mesh must have normals.
static inline Vec3 flattened_normal(const ScenePart *part, size_t vertex) {
    Vec3 normal = part->mesh.normals[flattened_original(part, vertex)];
    return part->instances ? instance_normal(&part->instances[vertex / part->mesh.vertex_count], normal)
                           : normal;
}

static inline Color flattened_tint(Color color, Color tint) {
    Color tinted = 0;
    for (int channel = 0; channel < 4; channel++)
        tinted =
            tinted << 8 | (Color)(color_channel(color, channel) * color_channel(tint, channel) / UINT8_MAX);
    return tinted;
}

// A vertex's own colour goes before the texture's here, since one texel may not be typical of its
// surroundings.
static inline Color flattened_color(const ScenePart *part, size_t vertex) {
    vertex = flattened_original(part, vertex);
    if (part->material.is_pattern)
        return part->mesh.colors ? flattened_tint(part->material.color, part->mesh.colors[vertex])
                                 : part->material.color;
    if (part->mesh.colors)
        return part->mesh.colors[vertex];
    const Texture *texture = &part->material.texture;
    return texture->pixels ? texture_color(texture, part->mesh.uvs[vertex]) : part->material.color;
}

static inline size_t flattened_corner(const ScenePart *part, size_t triangle, size_t corner) {
    const Mesh *mesh = &part->mesh;
    if (!part->instances)
        return mesh->triangles[3 * triangle + corner];
    return triangle / mesh->triangle_count * mesh->vertex_count +
           mesh->triangles[3 * (triangle % mesh->triangle_count) + corner];
}

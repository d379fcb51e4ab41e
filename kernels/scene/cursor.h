// Lets a thread write its own run of a mesh's vertices and triangles. A pass before it has counted each
// thread's, and scans have turned the counts into starts.
#pragma once

#include "kernels/scene/mesh.h"

typedef struct {
    uint32_t vertices, triangles;
} MeshSize;

// For each thread: at first its counts, and after the scans where it starts.
typedef struct {
    uint32_t *vertices, *triangles;
} MeshRuns;

typedef struct {
    const Mesh *mesh;
    uint32_t vertex, triangle; // the next of each
} MeshCursor;

KERNEL_FN void runs_set_size(const MeshRuns *runs, uint32_t index, MeshSize size) {
    runs->vertices[index] = size.vertices;
    runs->triangles[index] = size.triangles;
}

KERNEL_FN MeshCursor cursor_at_run(const Mesh *mesh, const MeshRuns *runs, uint32_t index) {
    MeshCursor cursor = {mesh, runs->vertices[index], runs->triangles[index]};
    return cursor;
}

// The colour is dropped if the mesh has none.
KERNEL_FN uint32_t cursor_vertex(MeshCursor *cursor, Vec3 position, Color color) {
    cursor->mesh->positions[cursor->vertex] = position;
    if (cursor->mesh->colors)
        cursor->mesh->colors[cursor->vertex] = color;
    return cursor->vertex++;
}

KERNEL_FN void cursor_triangle(MeshCursor *cursor, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = cursor->mesh->triangles + 3 * (size_t)cursor->triangle++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

KERNEL_FN void cursor_quad(MeshCursor *cursor, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    cursor_triangle(cursor, a, b, c);
    cursor_triangle(cursor, a, c, d);
}

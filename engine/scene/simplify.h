// Makes a closed mesh lighter by collapsing edges, those that change its shape least first.
#pragma once

#include "engine/scene/scene.h"

// The mesh is a closed manifold in the back end's memory, with no normals or texture, and its old arrays may
// be freed. It stays a manifold with the same pieces and handles, and what is left keeps its order.
//
// It ends a little under `most_triangles`, or above it if no more edges can go: each piece and each handle
// needs some triangles. Vertices at the level of `floor` stay there and none sinks below; -INFINITY is no
// floor.
void mesh_simplify(Context *context, Mesh *mesh, uint32_t most_triangles, float floor);

// What it takes from the arena at most, beside the mesh.
size_t mesh_simplify_memory(size_t triangle_count);

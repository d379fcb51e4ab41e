// Changes to a mesh in the back end's memory.
#pragma once

#include "engine/scene/scene.h"

// Drops the vertices whose `keeps` is 0, and the triangles that begin at one of them. No other triangle may
// use them. The mesh has no normals or texture, and its old arrays may be freed.
void mesh_keep_vertices(Context *context, Mesh *mesh, const uint8_t *keeps);

// Gives the mesh smooth normals. Most of its edges should be within a few times of `usual_edge` in length.
void mesh_add_normals(Context *context, Mesh *mesh, float usual_edge);

// Scales the mesh about the origin.
void mesh_scale(Context *context, const Mesh *mesh, double scale);

// The same for a scene without instances, so that the longest side of its box is `size`. Returns the scale.
double scene_scale_to_size(Context *context, const Scene *scene, double size);

// Turns a part's skin into a normal map, for a file to hold.
#pragma once

#include "engine/scene/scene.h"

#define BAKE_MOST_TEXELS (4096.0 * 4096.0)

// The mesh has normals and colours. It gains coordinates and tangents, and its vertices are copied along the
// seams of those. The map has about `most_texels` at most, and is coarser if the skin would need more.
void part_bake_skin(Context *context, ScenePart *part, double most_texels);

// What that takes from the arena at most, with the new mesh and the map.
size_t bake_memory(double triangle_count, double texels);

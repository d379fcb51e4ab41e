// Writes a mesh as binary PLY with vertex colours. PLY has no parts, so they are joined.
#pragma once

#include "api/sink.h"
#include "engine/mesh.h"

// Three passes. Coordinates are doubles if the mesh's `decimals` is -1, and floats otherwise.
void ply_write_mesh(Sink *sink, const Mesh *mesh);

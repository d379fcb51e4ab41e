// Writes a mesh as binary glTF 2.0, with a named node and material for each part.
#pragma once

#include "api/sink.h"
#include "engine/mesh.h"

// Three passes. Coordinates that a float cannot hold fail the context.
void glb_write_mesh(Sink *sink, const Mesh *mesh);

// Writes a mesh as Wavefront OBJ: an object for each part, with colours after the vertices.
#pragma once

#include "api/sink.h"
#include "engine/mesh.h"

// One pass, and no memory of its own.
void obj_write_mesh(Sink *sink, const Mesh *mesh);

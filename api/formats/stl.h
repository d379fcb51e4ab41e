// Writes a mesh as binary STL, which has neither parts nor colours.
#pragma once

#include "api/sink.h"
#include "engine/mesh.h"

typedef enum {
    STL_Y_UP, // the mesh's own coordinates
    STL_Z_UP, // (x, -z, y), as slicers expect
} StlAxes;

// Two passes. Coordinates that a float cannot hold fail the context.
void stl_write_mesh(Sink *sink, const Mesh *mesh, StlAxes axes);

// What the tests of scenes share.
#pragma once

#include "api/formats/mesh/mesh_formats.h"

// Corner c of the cube has x, y and z in bits 0, 1 and 2.
extern uint32_t sample_cube_triangles[36];

// A cube that is centred on (x, 0, 0).
ScenePart sample_cube(Vec3 positions[8], Color color, float x, float half);

// NULL bytes if the writer fails.
SinkMemory sample_write(MeshWriter *write, const Scene *scene, bool compress);

// A vertex's normal is the sum of its triangles' normals, weighted by area. The sums are of whole numbers, so
// the order in which triangles arrive cannot matter.
#pragma once

#include "kernels/scene/mesh.h"

typedef struct {
    Mesh mesh;
    float usual_edge;
    uint64_t *sums; // x, y and z in one word for each vertex; zeros at first
} NormalArgs;

KERNEL_DECLARE(normals_add_faces, NormalArgs); // for each triangle
KERNEL_DECLARE(normals_finish, NormalArgs);    // for each vertex

// Triangles that share vertices, as arrays in a back end's memory. Y is up, and faces are counter-clockwise
// seen from outside.
#pragma once

#include "kernels/math/color.h"
#include "kernels/math/vec3.h"

// A place on a texture: (0, 0) is its top left corner, and (1, 1) its bottom right. Textures repeat.
typedef struct {
    float u, v;
} Uv;

typedef struct {
    Vec3 *positions;
    Vec3 *normals;       // of unit length; NULL for flat faces
    Color *colors;       // opaque; NULL for the material's colour
    Uv *uvs;             // NULL without a texture
    uint32_t *triangles; // three vertices each
    uint32_t vertex_count, triangle_count;
    uint32_t *ids;  // for each vertex, the number of the thing that it belongs to, under 2^24; or NULL
    Vec3 *tangents; // with a normal map: of unit length, the way that its rows run
} Mesh;

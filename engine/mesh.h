// A mesh of named, coloured parts, made on demand in chunks so that a writer needs little memory.
// Y is up, and faces are counter-clockwise seen from outside.
#pragma once

#include "engine/picture.h"

#define MESH_MAX_TRIANGLES 50000000

// Some triangles of one part. The chunks of a part follow each other, and none is empty.
// The arrays last only for the call that hands them over.
typedef struct {
    const char *part; // a name that outlives the writer
    Color color;
    const double *positions; // x, y, z for each vertex
    const float *normals;    // the same, of unit length; NULL for flat faces
    const uint8_t *colors;   // sRGB red, green, blue for each vertex; NULL for the part's colour
    uint32_t vertex_count;
    const uint32_t *triangles; // three indices each, into this chunk's vertices
    uint32_t triangle_count;
} MeshChunk;

typedef struct {
    void (*take)(void *state, const MeshChunk *chunk);
    void *state;
} MeshSink;

typedef struct {
    // Hands over every chunk, and stops once the context has failed. A writer may call it again for
    // a second pass, and gets the same chunks.
    void (*emit)(Context *context, const void *model, const MeshSink *sink);
    const void *model;
    int decimals; // how many places text formats give a coordinate; -1 for all that a double needs
} Mesh;

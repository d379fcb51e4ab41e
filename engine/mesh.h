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

// The model of a mesh whose chunks already lie in memory.
typedef struct {
    const MeshChunk *chunks;
    size_t count;
} MeshChunkList;

Mesh mesh_of_chunks(const MeshChunkList *list, int decimals);

// The totals of some chunks. Without vertices the box is all zeros.
typedef struct {
    uint64_t vertex_count, triangle_count;
    double low[3], high[3];
    bool has_normals; // all of the chunks do
    bool has_colors;  // some do
} MeshTotals;

typedef struct {
    const char *name;
    Color color;
    MeshTotals totals;
} MeshPart;

typedef struct {
    MeshTotals totals;
    MeshPart *parts; // in the context's arena
    size_t part_count;
} MeshSurvey;

// Takes one pass over the mesh. A mesh over MESH_MAX_TRIANGLES fails the context.
MeshSurvey mesh_survey(Context *context, const Mesh *mesh);

// Fails the context, naming the limit, if there are more than MESH_MAX_TRIANGLES.
bool mesh_check_size(Context *context, uint64_t triangle_count);

// Fails the context if `format`, which stores 32-bit floats, cannot hold a mesh of this scale.
bool mesh_check_single_precision(Context *context, const MeshTotals *totals, const char *format);

// The unit normal of a triangle at any scale; zeros if it has no area.
void mesh_face_normal(const double *a, const double *b, const double *c, float normal[3]);

// A vertex's sRGB red, green and blue: its own, or else its part's.
static inline void mesh_vertex_color(const MeshChunk *chunk, size_t vertex, uint8_t rgb[3]) {
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] =
            chunk->colors ? chunk->colors[3 * vertex + channel] : color_channel(chunk->color, channel);
}

// The light, from 0 to 1, that an sRGB channel stands for.
double mesh_linear_color(uint8_t channel);

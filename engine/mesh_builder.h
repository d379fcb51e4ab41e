// Gathers flat-faced triangles into the chunks of a mesh.
#pragma once

#include "engine/mesh.h"

enum {
    BUILDER_VERTICES = 16384,
    BUILDER_TRIANGLES = 2 * BUILDER_VERTICES,
};

typedef struct {
    const MeshSink *sink;
    MeshChunk chunk;
    double positions[3 * BUILDER_VERTICES];
    uint8_t colors[3 * BUILDER_VERTICES];
    uint32_t triangles[3 * BUILDER_TRIANGLES];
} MeshBuilder;

// In the context's arena; NULL if the context has failed.
MeshBuilder *builder_open(Context *context, const MeshSink *sink);
void builder_close(Context *context, MeshBuilder *builder);

// Begins a part. Its vertices have colours of their own if `is_painted`.
void builder_part(MeshBuilder *builder, const char *name, Color color, bool is_painted);

// Makes room for so many vertices and twice as many triangles. Earlier indices are then no longer good.
void builder_reserve(MeshBuilder *builder, size_t vertices);

static inline uint32_t builder_vertex(MeshBuilder *builder, double x, double y, double z, Color color) {
    size_t index = builder->chunk.vertex_count++;
    builder->positions[3 * index] = x;
    builder->positions[3 * index + 1] = y;
    builder->positions[3 * index + 2] = z;
    for (int channel = 0; channel < 3; channel++)
        builder->colors[3 * index + (size_t)channel] = color_channel(color, channel);
    return (uint32_t)index;
}

static inline void builder_triangle(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = builder->triangles + 3 * (size_t)builder->chunk.triangle_count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static inline void builder_quad(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    builder_triangle(builder, a, b, c);
    builder_triangle(builder, a, c, d);
}

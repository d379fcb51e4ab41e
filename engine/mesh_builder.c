#include "engine/mesh_builder.h"

static void flush(MeshBuilder *builder) {
    if (builder->chunk.triangle_count > 0)
        builder->sink->take(builder->sink->state, &builder->chunk);
    builder->chunk.vertex_count = builder->chunk.triangle_count = 0;
}

MeshBuilder *builder_open(Context *context, const MeshSink *sink) {
    MeshBuilder *builder = CONTEXT_NEW_HOST(context, MeshBuilder, 1);
    if (builder) {
        builder->sink = sink;
        builder->chunk = (MeshChunk){.positions = builder->positions, .triangles = builder->triangles};
    }
    return builder;
}

void builder_close(Context *context, MeshBuilder *builder) {
    flush(builder);
    context_free(context, builder);
}

void builder_part(MeshBuilder *builder, const char *name, Color color, bool is_painted) {
    flush(builder);
    builder->chunk.part = name;
    builder->chunk.color = color;
    builder->chunk.colors = is_painted ? builder->colors : NULL;
}

void builder_reserve(MeshBuilder *builder, size_t vertices) {
    if (builder->chunk.vertex_count + vertices > BUILDER_VERTICES ||
        builder->chunk.triangle_count + 2 * vertices > BUILDER_TRIANGLES)
        flush(builder);
}

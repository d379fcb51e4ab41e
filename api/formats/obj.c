#include "api/formats/obj.h"

enum {
    LINE_SIZE = 8 * NUMBER_TEXT_SIZE,
    NORMAL_DECIMALS = 3,
    COLOR_DECIMALS = 3, // enough to read each of the 256 levels back
};

typedef struct {
    char text[7];
    uint8_t length;
} Level;

typedef struct {
    Sink *sink;
    int decimals;
    const char *part;
    int64_t vertices, normals, triangles; // written so far
    Level levels[256];                    // the text of each value of a colour channel
} Writer;

static void write_vertex(const Writer *writer, const MeshChunk *chunk, size_t vertex) {
    char *out = sink_reserve(writer->sink, LINE_SIZE);
    *out++ = 'v';
    for (int axis = 0; axis < 3; axis++) {
        double value = chunk->positions[3 * vertex + axis];
        *out++ = ' ';
        out = writer->decimals < 0 ? number_write(out, value)
                                   : number_write_fixed(out, value, writer->decimals);
    }
    uint8_t rgb[3];
    mesh_vertex_color(chunk, vertex, rgb);
    for (int channel = 0; channel < 3; channel++) {
        const Level *level = &writer->levels[rgb[channel]];
        *out++ = ' ';
        memcpy(out, level, sizeof *level);
        out += level->length;
    }
    *out++ = '\n';
    sink_commit(writer->sink, out);
}

static void write_normal(Sink *sink, const float *normal) {
    char *out = sink_reserve(sink, LINE_SIZE);
    *out++ = 'v';
    *out++ = 'n';
    for (int axis = 0; axis < 3; axis++) {
        *out++ = ' ';
        out = number_write_fixed(out, normal[axis], NORMAL_DECIMALS);
    }
    *out++ = '\n';
    sink_commit(sink, out);
}

static void write_face(const Writer *writer, const uint32_t *corners, bool has_normals) {
    char *out = sink_reserve(writer->sink, LINE_SIZE);
    *out++ = 'f';
    for (int corner = 0; corner < 3; corner++) {
        *out++ = ' ';
        out = number_write_integer(out, writer->vertices + corners[corner] + 1);
        if (has_normals) {
            *out++ = '/';
            *out++ = '/';
            out = number_write_integer(out, writer->normals + corners[corner] + 1);
        }
    }
    *out++ = '\n';
    sink_commit(writer->sink, out);
}

static void write_part_name(Sink *sink, const char *name) {
    sink_text(sink, "o ");
    for (; *name; name++)
        sink_char(sink, (unsigned char)*name <= ' ' || *name == '\\' ? '_' : *name);
    sink_char(sink, '\n');
}

static void write_chunk(void *state, const MeshChunk *chunk) {
    Writer *writer = state;
    Sink *sink = writer->sink;
    writer->triangles += chunk->triangle_count;
    if (!mesh_check_size(sink->context, writer->triangles))
        return;
    if (!writer->part || strcmp(writer->part, chunk->part) != 0)
        write_part_name(sink, chunk->part);
    writer->part = chunk->part;

    size_t normal_count = chunk->normals ? chunk->vertex_count : 0;
    for (size_t i = 0; i < chunk->vertex_count && sink_ok(sink); i++)
        write_vertex(writer, chunk, i);
    for (size_t i = 0; i < normal_count && sink_ok(sink); i++)
        write_normal(sink, &chunk->normals[3 * i]);
    for (size_t i = 0; i < chunk->triangle_count && sink_ok(sink); i++)
        write_face(writer, &chunk->triangles[3 * i], chunk->normals != NULL);
    writer->vertices += chunk->vertex_count;
    writer->normals += (int64_t)normal_count;
}

void obj_write_mesh(Sink *sink, const Mesh *mesh) {
    Writer writer = {.sink = sink, .decimals = mesh->decimals};
    for (int value = 0; value < 256; value++) {
        char text[NUMBER_TEXT_SIZE];
        Level *level = &writer.levels[value];
        level->length = (uint8_t)(number_write_fixed(text, value / 255.0, COLOR_DECIMALS) - text);
        memcpy(level->text, text, level->length);
    }
    sink_text(sink, "# Made by Sprawl. Y is up.\n");
    if (context_ok(sink->context))
        mesh->emit(sink->context, mesh->model, &(MeshSink){write_chunk, &writer});
}

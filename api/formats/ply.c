#include "api/formats/ply.h"

#include <inttypes.h>

typedef struct {
    Sink *sink;
    bool has_doubles, has_normals;
    uint32_t first_vertex; // of the next chunk
} Writer;

static void write_vertices(void *state, const MeshChunk *chunk) {
    const Writer *writer = state;
    for (size_t i = 0; i < chunk->vertex_count && sink_ok(writer->sink); i++) {
        const double *position = &chunk->positions[3 * i];
        if (writer->has_doubles) {
            sink_write(writer->sink, position, 3 * sizeof(double));
        } else {
            float single[3] = {(float)position[0], (float)position[1], (float)position[2]};
            sink_write(writer->sink, single, sizeof single);
        }
        if (writer->has_normals)
            sink_write(writer->sink, &chunk->normals[3 * i], 3 * sizeof(float));
        uint8_t rgb[3];
        mesh_vertex_color(chunk, i, rgb);
        sink_write(writer->sink, rgb, sizeof rgb);
    }
}

static void write_faces(void *state, const MeshChunk *chunk) {
    Writer *writer = state;
    for (size_t i = 0; i < chunk->triangle_count && sink_ok(writer->sink); i++) {
        uint32_t corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = writer->first_vertex + chunk->triangles[3 * i + corner];
        sink_char(writer->sink, 3);
        sink_write(writer->sink, corners, sizeof corners);
    }
    writer->first_vertex += chunk->vertex_count;
}

static void write_header(const Writer *writer, const MeshTotals *totals) {
    Sink *sink = writer->sink;
    sink_text(sink, "ply\nformat binary_little_endian 1.0\ncomment Made by Sprawl. Y is up.\n");
    sink_printf(sink, "element vertex %" PRIu64 "\n", totals->vertex_count);
    for (int axis = 0; axis < 3; axis++)
        sink_printf(sink, "property %s %c\n", writer->has_doubles ? "double" : "float", "xyz"[axis]);
    if (writer->has_normals)
        sink_text(sink, "property float nx\nproperty float ny\nproperty float nz\n");
    sink_text(sink, "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    sink_printf(sink, "element face %" PRIu64 "\n", totals->triangle_count);
    sink_text(sink, "property list uchar int vertex_indices\nend_header\n");
}

void ply_write_mesh(Sink *sink, const Mesh *mesh) {
    MeshSurvey survey = mesh_survey(sink->context, mesh);
    if (!sink_ok(sink))
        return;
    Writer writer = {sink, mesh->decimals < 0, survey.totals.has_normals, 0};
    write_header(&writer, &survey.totals);
    mesh->emit(sink->context, mesh->model, &(MeshSink){write_vertices, &writer});
    if (sink_ok(sink))
        mesh->emit(sink->context, mesh->model, &(MeshSink){write_faces, &writer});
}

#include "api/formats/stl.h"

typedef struct {
    Sink *sink;
    StlAxes axes;
} Writer;

typedef struct {
    float normal[3], corners[3][3];
} Facet;

static void write_facet(const Writer *writer, const MeshChunk *chunk, const uint32_t *corners) {
    Facet facet;
    double points[3][3];
    for (int corner = 0; corner < 3; corner++) {
        const double *from = &chunk->positions[3 * (size_t)corners[corner]];
        points[corner][0] = from[0];
        points[corner][1] = writer->axes == STL_Z_UP ? 0 - from[2] : from[1];
        points[corner][2] = writer->axes == STL_Z_UP ? from[1] : from[2];
        for (int axis = 0; axis < 3; axis++)
            facet.corners[corner][axis] = (float)points[corner][axis];
    }
    mesh_face_normal(points[0], points[1], points[2], facet.normal);
    sink_write(writer->sink, &facet, sizeof facet);
    sink_write(writer->sink, &(uint16_t){0}, sizeof(uint16_t));
}

static void write_chunk(void *state, const MeshChunk *chunk) {
    const Writer *writer = state;
    for (size_t i = 0; i < chunk->triangle_count && sink_ok(writer->sink); i++)
        write_facet(writer, chunk, &chunk->triangles[3 * i]);
}

void stl_write_mesh(Sink *sink, const Mesh *mesh, StlAxes axes) {
    MeshSurvey survey = mesh_survey(sink->context, mesh);
    if (!mesh_check_single_precision(sink->context, &survey.totals, "stl"))
        return;
    // A header that began with "solid" would be taken for the text form.
    const char header[80] = "Binary STL made by Sprawl";
    uint32_t count = (uint32_t)survey.totals.triangle_count;
    sink_write(sink, header, sizeof header);
    sink_write(sink, &count, sizeof count);
    mesh->emit(sink->context, mesh->model, &(MeshSink){write_chunk, &(Writer){sink, axes}});
}

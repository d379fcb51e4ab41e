#include "engine/mesh.h"

#include "kernels/math.h"

#include <float.h>

// A float still has all its digits for details this much smaller than the whole.
#define LEAST_SINGLE_EXTENT 1e-30

static void emit_list(Context *context, const void *model, const MeshSink *sink) {
    const MeshChunkList *list = model;
    for (size_t i = 0; i < list->count && context_ok(context); i++)
        if (list->chunks[i].triangle_count > 0)
            sink->take(sink->state, &list->chunks[i]);
}

Mesh mesh_of_chunks(const MeshChunkList *list, int decimals) {
    return (Mesh){emit_list, list, decimals};
}

static MeshTotals totals_of_chunk(const MeshChunk *chunk) {
    MeshTotals totals = {.vertex_count = chunk->vertex_count,
                         .triangle_count = chunk->triangle_count,
                         .has_normals = chunk->normals != NULL,
                         .has_colors = chunk->colors != NULL};
    memcpy(totals.low, chunk->positions, sizeof totals.low);
    memcpy(totals.high, chunk->positions, sizeof totals.high);
    for (size_t vertex = 1; vertex < chunk->vertex_count; vertex++) {
        for (int axis = 0; axis < 3; axis++) {
            totals.low[axis] = MIN(totals.low[axis], chunk->positions[3 * vertex + axis]);
            totals.high[axis] = MAX(totals.high[axis], chunk->positions[3 * vertex + axis]);
        }
    }
    return totals;
}

static void add_totals(MeshTotals *sum, const MeshTotals *more) {
    if (sum->vertex_count == 0) {
        *sum = *more;
        return;
    }
    sum->vertex_count += more->vertex_count;
    sum->triangle_count += more->triangle_count;
    sum->has_normals &= more->has_normals;
    sum->has_colors |= more->has_colors;
    for (int axis = 0; axis < 3; axis++) {
        sum->low[axis] = MIN(sum->low[axis], more->low[axis]);
        sum->high[axis] = MAX(sum->high[axis], more->high[axis]);
    }
}

typedef struct {
    Context *context;
    MeshSurvey survey;
    size_t capacity;
} Surveyor;

// The list of parts outlives whatever the mesh allocates and releases while it emits, so it cannot
// grow during a pass: parts beyond its capacity are only counted.
static void survey_chunk(void *state, const MeshChunk *chunk) {
    Surveyor *surveyor = state;
    MeshSurvey *survey = &surveyor->survey;
    MeshPart *part = &survey->parts[MIN(survey->part_count, surveyor->capacity)];
    if (survey->part_count == 0 || strcmp(part->name, chunk->part) != 0) {
        survey->part_count++;
        part = &survey->parts[MIN(survey->part_count, surveyor->capacity)];
        *part = (MeshPart){.name = chunk->part, .color = chunk->color};
    }
    MeshTotals totals = totals_of_chunk(chunk);
    add_totals(&part->totals, &totals);
    add_totals(&survey->totals, &totals);
    mesh_check_size(surveyor->context, survey->totals.triangle_count);
}

MeshSurvey mesh_survey(Context *context, const Mesh *mesh) {
    for (size_t capacity = 64;;) {
        // Parts are numbered from 1 while they are gathered.
        Surveyor surveyor = {context, {.parts = CONTEXT_NEW_HOST(context, MeshPart, capacity + 1)}, capacity};
        if (context_ok(context))
            mesh->emit(context, mesh->model, &(MeshSink){survey_chunk, &surveyor});
        if (!context_ok(context))
            return (MeshSurvey){0};
        if (surveyor.survey.part_count <= capacity) {
            surveyor.survey.parts++;
            return surveyor.survey;
        }
        capacity = surveyor.survey.part_count;
    }
}

bool mesh_check_size(Context *context, uint64_t triangle_count) {
    return triangle_count <= MESH_MAX_TRIANGLES ||
           context_fail(context, STATUS_TOO_LARGE, "the mesh would pass the limit of %d triangles",
                        MESH_MAX_TRIANGLES);
}

bool mesh_check_single_precision(Context *context, const MeshTotals *totals, const char *format) {
    double reach = 0, extent = 0;
    for (int axis = 0; axis < 3; axis++) {
        reach = MAX(reach, MAX(-totals->low[axis], totals->high[axis]));
        extent = MAX(extent, totals->high[axis] - totals->low[axis]);
    }
    if (reach <= FLT_MAX && (extent == 0 || extent >= LEAST_SINGLE_EXTENT))
        return context_ok(context);
    return context_fail(context, STATUS_INVALID,
                        "these coordinates are too %s for the 32-bit numbers of %s; obj can hold them",
                        reach <= FLT_MAX ? "small" : "large", format);
}

void mesh_face_normal(const double *a, const double *b, const double *c, float normal[3]) {
    double u[3], v[3], longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = 0.5 * b[axis] - 0.5 * a[axis];
        v[axis] = 0.5 * c[axis] - 0.5 * a[axis];
        longest = MAX(longest, MAX(fabs(u[axis]), fabs(v[axis])));
    }
    if (longest > 1e60 || (longest < 1e-60 && longest > 0)) {
        for (int axis = 0; axis < 3; axis++) {
            u[axis] /= longest;
            v[axis] /= longest;
        }
    }
    double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
    double length = sqrt(x * x + y * y + z * z), scale = length > 0 ? 1 / length : 0;
    normal[0] = (float)(x * scale);
    normal[1] = (float)(y * scale);
    normal[2] = (float)(z * scale);
}

double mesh_linear_color(uint8_t channel) {
    double value = channel / 255.0;
    double light = value <= 0.04045 ? value / 12.92 : math_pow((value + 0.055) / 1.055, 2.4);
    return MIN(light, 1.0);
}

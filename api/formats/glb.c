// The binary chunk holds the interleaved vertices of every part, then the indices of every part.
// A small part far from the origin is stored about its own centre and put back by its node, since
// floats would lose its detail.
#include "api/formats/glb.h"

#include "kernels/math.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    GL_UNSIGNED_SHORT = 5123,
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963,
    VECTOR_SIZE = 3 * sizeof(float),
    COLOR_SIZE = 4 * sizeof(uint16_t),
    TRIANGLE_SIZE = 3 * sizeof(uint32_t),
    FILE_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    FAR_EXTENTS = 256, // how many of its own extents from the origin make a part far
};

static uint64_t vertex_size(const MeshTotals *totals) {
    return VECTOR_SIZE + (totals->has_normals ? VECTOR_SIZE : 0) + (totals->has_colors ? COLOR_SIZE : 0);
}

static uint64_t all_vertices_size(const MeshSurvey *survey) {
    uint64_t size = 0;
    for (size_t i = 0; i < survey->part_count; i++)
        size += survey->parts[i].totals.vertex_count * vertex_size(&survey->parts[i].totals);
    return size;
}

static uint64_t binary_size(const MeshSurvey *survey) {
    return all_vertices_size(survey) + survey->totals.triangle_count * TRIANGLE_SIZE;
}

// Returns whether the part is stored about a point other than zero.
static bool find_origin(const MeshTotals *totals, double origin[3]) {
    double extent = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = (totals->low[axis] + totals->high[axis]) / 2;
        extent = MAX(extent, totals->high[axis] - totals->low[axis]);
        distance = MAX(distance, fabs(origin[axis]));
    }
    bool far = distance > FAR_EXTENTS * extent;
    if (!far)
        memset(origin, 0, 3 * sizeof *origin);
    return far;
}

static void describe_vector(Sink *json, const char *key, const double *values, int count) {
    sink_printf(json, ",\"%s\":[", key);
    for (int i = 0; i < count; i++) {
        sink_json_number(json, values[i]);
        sink_char(json, i + 1 < count ? ',' : ']');
    }
}

// Opens the object of a part, in the list called `list`.
static void begin_named(Sink *json, const char *list, const MeshSurvey *survey, size_t part) {
    if (part == 0)
        sink_printf(json, ",\"%s\":[", list);
    sink_text(json, "{\"name\":");
    sink_json_string(json, survey->parts[part].name);
}

static void end_item(Sink *json, const MeshSurvey *survey, size_t part) {
    sink_text(json, part + 1 < survey->part_count ? "}," : "}]");
}

static void describe_nodes(Sink *json, const MeshSurvey *survey) {
    for (size_t i = 0; i < survey->part_count; i++) {
        double origin[3];
        begin_named(json, "nodes", survey, i);
        sink_printf(json, ",\"mesh\":%zu", i);
        if (find_origin(&survey->parts[i].totals, origin))
            describe_vector(json, "translation", origin, 3);
        end_item(json, survey, i);
    }
}

static void describe_materials(Sink *json, const MeshSurvey *survey) {
    for (size_t i = 0; i < survey->part_count; i++) {
        const MeshPart *part = &survey->parts[i];
        double factor[4] = {1, 1, 1, color_channel(part->color, 3) / 255.0};
        // Viewers multiply the factor by the vertex colours, so with those it stays white.
        for (int channel = 0; channel < 3 && !part->totals.has_colors; channel++)
            factor[channel] = mesh_linear_color(color_channel(part->color, channel));
        begin_named(json, "materials", survey, i);
        sink_text(json, ",\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":0.8");
        describe_vector(json, "baseColorFactor", factor, 4);
        sink_text(json, factor[3] < 1 ? "},\"alphaMode\":\"BLEND\"" : "}");
        end_item(json, survey, i);
    }
}

static void describe_meshes(Sink *json, const MeshSurvey *survey) {
    size_t accessor = 0;
    for (size_t i = 0; i < survey->part_count; i++) {
        begin_named(json, "meshes", survey, i);
        sink_printf(json, ",\"primitives\":[{\"attributes\":{\"POSITION\":%zu", accessor++);
        if (survey->parts[i].totals.has_normals)
            sink_printf(json, ",\"NORMAL\":%zu", accessor++);
        if (survey->parts[i].totals.has_colors)
            sink_printf(json, ",\"COLOR_0\":%zu", accessor++);
        sink_printf(json, "},\"indices\":%zu,\"material\":%zu}]", accessor++, i);
        end_item(json, survey, i);
    }
}

static void begin_accessor(Sink *json, size_t view, uint64_t offset, int component, const char *type,
                           uint64_t count) {
    sink_printf(json, "{\"bufferView\":%zu,\"byteOffset\":%" PRIu64 ",\"componentType\":%d", view, offset,
                component);
    sink_printf(json, ",\"type\":\"%s\",\"count\":%" PRIu64, type, count);
}

// The box must be that of the floats as they are stored.
static void describe_box(Sink *json, const MeshTotals *totals) {
    double origin[3], low[3], high[3];
    find_origin(totals, origin);
    for (int axis = 0; axis < 3; axis++) {
        float least = (float)(totals->low[axis] - origin[axis]);
        float most = (float)(totals->high[axis] - origin[axis]);
        low[axis] = least;
        high[axis] = most;
    }
    describe_vector(json, "min", low, 3);
    describe_vector(json, "max", high, 3);
}

static void describe_accessors(Sink *json, const MeshSurvey *survey) {
    sink_text(json, ",\"accessors\":[");
    for (size_t i = 0; i < survey->part_count; i++) {
        const MeshTotals *totals = &survey->parts[i].totals;
        begin_accessor(json, 2 * i, 0, GL_FLOAT, "VEC3", totals->vertex_count);
        describe_box(json, totals);
        sink_text(json, "},");
        if (totals->has_normals) {
            begin_accessor(json, 2 * i, VECTOR_SIZE, GL_FLOAT, "VEC3", totals->vertex_count);
            sink_text(json, "},");
        }
        if (totals->has_colors) {
            uint64_t offset = vertex_size(totals) - COLOR_SIZE;
            begin_accessor(json, 2 * i, offset, GL_UNSIGNED_SHORT, "VEC4", totals->vertex_count);
            sink_text(json, ",\"normalized\":true},");
        }
        begin_accessor(json, 2 * i + 1, 0, GL_UNSIGNED_INT, "SCALAR", 3 * totals->triangle_count);
        end_item(json, survey, i);
    }
}

static void begin_view(Sink *json, uint64_t *offset, uint64_t size, int target) {
    sink_printf(json, "{\"buffer\":0,\"byteOffset\":%" PRIu64 ",\"byteLength\":%" PRIu64 ",\"target\":%d",
                *offset, size, target);
    *offset += size;
}

static void describe_buffers(Sink *json, const MeshSurvey *survey) {
    uint64_t vertices_at = 0, indices_at = all_vertices_size(survey);
    sink_printf(json, ",\"buffers\":[{\"byteLength\":%" PRIu64 "}],\"bufferViews\":[", binary_size(survey));
    for (size_t i = 0; i < survey->part_count; i++) {
        const MeshTotals *totals = &survey->parts[i].totals;
        begin_view(json, &vertices_at, totals->vertex_count * vertex_size(totals), GL_ARRAY_BUFFER);
        sink_printf(json, ",\"byteStride\":%" PRIu64 "},", vertex_size(totals));
        begin_view(json, &indices_at, totals->triangle_count * TRIANGLE_SIZE, GL_ELEMENT_ARRAY_BUFFER);
        end_item(json, survey, i);
    }
}

// glTF allows no empty list, so a mesh without parts is a scene and nothing else.
static void describe(Sink *json, const MeshSurvey *survey) {
    sink_text(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Sprawl\"},\"scene\":0,\"scenes\":[{");
    for (size_t i = 0; i < survey->part_count; i++)
        sink_printf(json, "%s%zu", i == 0 ? "\"nodes\":[" : ",", i);
    sink_text(json, survey->part_count > 0 ? "]}]" : "}]");
    if (survey->part_count > 0) {
        describe_nodes(json, survey);
        describe_meshes(json, survey);
        describe_materials(json, survey);
        describe_accessors(json, survey);
        describe_buffers(json, survey);
    }
    sink_char(json, '}');
    while ((json->drained + json->used) % 4 != 0)
        sink_char(json, ' ');
}

typedef struct {
    Sink *sink;
    const MeshPart *part;
    uint32_t first_vertex; // of the next chunk, within its part
    uint16_t linear[256];  // vertex colours in glTF are linear
} Writer;

static void enter_part(Writer *writer, const MeshChunk *chunk) {
    if (strcmp(writer->part->name, chunk->part) != 0) {
        writer->part++;
        writer->first_vertex = 0;
    }
}

static void write_vertices(void *state, const MeshChunk *chunk) {
    Writer *writer = state;
    enter_part(writer, chunk);
    const MeshTotals *totals = &writer->part->totals;
    double origin[3];
    find_origin(totals, origin);
    for (size_t i = 0; i < chunk->vertex_count && sink_ok(writer->sink); i++) {
        float position[3];
        for (int axis = 0; axis < 3; axis++)
            position[axis] = (float)(chunk->positions[3 * i + axis] - origin[axis]);
        sink_write(writer->sink, position, VECTOR_SIZE);
        if (totals->has_normals)
            sink_write(writer->sink, &chunk->normals[3 * i], VECTOR_SIZE);
        if (totals->has_colors) {
            uint8_t rgb[3];
            mesh_vertex_color(chunk, i, rgb);
            uint16_t color[4] = {writer->linear[rgb[0]], writer->linear[rgb[1]], writer->linear[rgb[2]],
                                 UINT16_MAX};
            sink_write(writer->sink, color, COLOR_SIZE);
        }
    }
}

static void write_word(Sink *sink, uint64_t value) {
    sink_write(sink, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static void write_indices(void *state, const MeshChunk *chunk) {
    Writer *writer = state;
    enter_part(writer, chunk);
    for (size_t i = 0; i < 3 * (size_t)chunk->triangle_count && sink_ok(writer->sink); i++)
        write_word(writer->sink, writer->first_vertex + chunk->triangles[i]);
    writer->first_vertex += chunk->vertex_count;
}

static void write_head(Sink *sink, const MeshSurvey *survey) {
    Sink *json = CONTEXT_NEW_HOST(sink->context, Sink, 1);
    if (!json)
        return;
    SinkMemory text = {0};
    sink_open(json, sink->context, sink_to_memory, &text);
    describe(json, survey);
    sink_flush(json);
    uint64_t size = FILE_HEADER_SIZE + CHUNK_HEADER_SIZE + text.size;
    size += survey->part_count > 0 ? CHUNK_HEADER_SIZE + binary_size(survey) : 0;
    if (size > UINT32_MAX)
        context_fail(sink->context, STATUS_TOO_LARGE, "the mesh would pass glb's limit of 4 GiB");
    sink_text(sink, "glTF");
    write_word(sink, 2);
    write_word(sink, size);
    write_word(sink, text.size);
    sink_text(sink, "JSON");
    sink_write(sink, text.bytes, text.size);
    free(text.bytes);
}

void glb_write_mesh(Sink *sink, const Mesh *mesh) {
    MeshSurvey survey = mesh_survey(sink->context, mesh);
    if (!mesh_check_single_precision(sink->context, &survey.totals, "glb"))
        return;
    write_head(sink, &survey);
    if (survey.part_count == 0 || !sink_ok(sink))
        return;
    write_word(sink, binary_size(&survey));
    sink_write(sink, "BIN\0", 4);
    Writer writer = {.sink = sink, .part = survey.parts};
    for (int value = 0; value < 256; value++)
        writer.linear[value] = (uint16_t)(mesh_linear_color((uint8_t)value) * UINT16_MAX + 0.5);
    mesh->emit(sink->context, mesh->model, &(MeshSink){write_vertices, &writer});
    writer.part = survey.parts;
    if (sink_ok(sink))
        mesh->emit(sink->context, mesh->model, &(MeshSink){write_indices, &writer});
}

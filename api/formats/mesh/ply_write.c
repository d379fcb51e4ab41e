// Writes a scene as binary PLY with vertex colours. PLY has no parts, so they are joined, and it has normals
// or places on a texture only if all of them do. Coordinates are doubles if the scene asks for all their
// digits, and floats otherwise.
#include "api/formats/mesh/flattened.h"
#include "api/formats/mesh/mesh_formats.h"
#include "api/io/sink_items.h"

#include <inttypes.h>

#define MAX_VERTEX_SIZE (3 * sizeof(double) + sizeof(Vec3) + sizeof(Uv) + 3)
#define FACE_SIZE (1 + 3 * sizeof(uint32_t))

typedef struct {
    bool has_doubles, has_normals, has_uvs;
    const ScenePart *part;
    size_t first_vertex; // of that part
} PlyWriter;

static char *write_vertex(const void *state, size_t vertex, char *out) {
    const PlyWriter *writer = state;
    const ScenePart *part = writer->part;
    double position[3];
    flattened_position(part, vertex, position);
    Vec3 single = {(float)position[0], (float)position[1], (float)position[2]};
    out = writer->has_doubles ? item_put(out, position, sizeof position)
                              : item_put(out, &single, sizeof single);
    if (writer->has_normals) {
        Vec3 normal = flattened_normal(part, vertex);
        out = item_put(out, &normal, sizeof normal);
    }
    if (writer->has_uvs) {
        Uv uv = part->mesh.uvs[flattened_original(part, vertex)];
        out = item_put(out, &(Uv){uv.u, 1 - uv.v}, sizeof uv);
    }
    Color color = flattened_color(part, vertex);
    for (int channel = 0; channel < 3; channel++)
        *out++ = (char)color_channel(color, channel);
    return out;
}

static char *write_face(const void *state, size_t triangle, char *out) {
    const PlyWriter *writer = state;
    *out++ = 3;
    for (size_t corner = 0; corner < 3; corner++) {
        uint32_t vertex = (uint32_t)(writer->first_vertex + flattened_corner(writer->part, triangle, corner));
        out = item_put(out, &vertex, sizeof vertex);
    }
    return out;
}

static void write_header(Sink *sink, const PlyWriter *writer, const Scene *scene) {
    sink_text(sink, "ply\nformat binary_little_endian 1.0\ncomment Made by Sprawl. Y is up.\n");
    sink_printf(sink, "element vertex %" PRIu64 "\n", scene_vertex_count(scene));
    for (int axis = 0; axis < 3; axis++)
        sink_printf(sink, "property %s %c\n", writer->has_doubles ? "double" : "float", "xyz"[axis]);
    if (writer->has_normals)
        sink_text(sink, "property float nx\nproperty float ny\nproperty float nz\n");
    if (writer->has_uvs)
        sink_text(sink, "property float s\nproperty float t\n");
    sink_text(sink, "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    sink_printf(sink, "element face %" PRIu64 "\n", scene_triangle_count(scene));
    sink_text(sink, "property list uchar int vertex_indices\nend_header\n");
}

void ply_write_scene(Sink *sink, const Scene *scene, const MeshFileOptions *options) {
    bool has_parts = scene->part_count > 0;
    PlyWriter writer = {.has_doubles = scene->decimals < 0, .has_normals = has_parts, .has_uvs = has_parts};
    for (size_t i = 0; i < scene->part_count; i++) {
        writer.has_normals &= scene->parts[i].mesh.normals != NULL;
        writer.has_uvs &= scene->parts[i].mesh.uvs != NULL;
    }
    write_header(sink, &writer, scene);
    for (size_t i = 0; i < scene->part_count; i++) {
        writer.part = &scene->parts[i];
        sink_items(sink, flattened_vertex_count(writer.part), MAX_VERTEX_SIZE, write_vertex, &writer);
    }
    for (size_t i = 0; i < scene->part_count; i++) {
        writer.part = &scene->parts[i];
        sink_items(sink, flattened_triangle_count(writer.part), FACE_SIZE, write_face, &writer);
        writer.first_vertex += flattened_vertex_count(writer.part);
    }
}

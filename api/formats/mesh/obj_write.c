// Writes a scene as Wavefront OBJ. Each part is an object, and each vertex is followed by its colour. One
// file cannot hold a texture, but the vertices keep their places on it, and faces the name of their
// material.
#include "api/formats/mesh/flattened.h"
#include "api/formats/mesh/mesh_formats.h"
#include "api/io/sink_items.h"

enum {
    LINE_SIZE = 5 * NUMBER_TEXT_SIZE,
    NORMAL_DECIMALS = 3,
    UV_DECIMALS = 5,
    COLOR_DECIMALS = 3, // enough to read each of the 256 levels back
};

typedef struct {
    char text[7];
    uint8_t length;
} ChannelText;

typedef struct {
    const ScenePart *part;
    int decimals;
    int64_t vertices, normals, uvs; // of the parts before this one
    ChannelText levels[256];        // the text of each value of a colour channel
} ObjWriter;

static char *put_number(char *out, double value, int decimals) {
    *out++ = ' ';
    return number_write_rounded(out, value, decimals);
}

static char *write_vertex(const void *state, size_t vertex, char *out) {
    const ObjWriter *writer = state;
    double position[3];
    flattened_position(writer->part, vertex, position);
    *out++ = 'v';
    for (int axis = 0; axis < 3; axis++)
        out = put_number(out, position[axis], writer->decimals);
    Color color = flattened_color(writer->part, vertex);
    for (int channel = 0; channel < 3; channel++) {
        const ChannelText *level = &writer->levels[color_channel(color, channel)];
        *out++ = ' ';
        memcpy(out, level, sizeof *level);
        out += level->length;
    }
    return item_put(out, "\n", 1);
}

static char *write_normal(const void *state, size_t vertex, char *out) {
    Vec3 normal = flattened_normal(((const ObjWriter *)state)->part, vertex);
    out = item_put(out, "vn", 2);
    for (int axis = 0; axis < 3; axis++)
        out = put_number(out, vec3_along(normal, axis), NORMAL_DECIMALS);
    return item_put(out, "\n", 1);
}

// OBJ counts up from the bottom of a texture.
static char *write_uv(const void *state, size_t vertex, char *out) {
    const ScenePart *part = ((const ObjWriter *)state)->part;
    Uv uv = part->mesh.uvs[flattened_original(part, vertex)];
    out = put_number(item_put(out, "vt", 2), uv.u, UV_DECIMALS);
    return item_put(put_number(out, 1 - uv.v, UV_DECIMALS), "\n", 1);
}

static char *write_face(const void *state, size_t triangle, char *out) {
    const ObjWriter *writer = state;
    const Mesh *mesh = &writer->part->mesh;
    *out++ = 'f';
    for (size_t corner = 0; corner < 3; corner++) {
        int64_t number = (int64_t)flattened_corner(writer->part, triangle, corner) + 1;
        out = number_write_integer(item_put(out, " ", 1), writer->vertices + number);
        if (mesh->uvs || mesh->normals)
            *out++ = '/';
        if (mesh->uvs)
            out = number_write_integer(out, writer->uvs + number);
        if (mesh->normals)
            out = number_write_integer(item_put(out, "/", 1), writer->normals + number);
    }
    return item_put(out, "\n", 1);
}

static void write_name(Sink *sink, const char *keyword, const char *name) {
    sink_text(sink, keyword);
    for (; *name; name++)
        sink_char(sink, (unsigned char)*name <= ' ' || *name == '\\' ? '_' : *name);
    sink_char(sink, '\n');
}

static void write_part(Sink *sink, ObjWriter *writer) {
    const ScenePart *part = writer->part;
    size_t vertices = flattened_vertex_count(part);
    size_t normals = part->mesh.normals ? vertices : 0, uvs = part->mesh.uvs ? vertices : 0;
    sink_items(sink, vertices, LINE_SIZE, write_vertex, writer);
    sink_items(sink, uvs, LINE_SIZE, write_uv, writer);
    sink_items(sink, normals, LINE_SIZE, write_normal, writer);
    if (part->material.name)
        write_name(sink, "usemtl ", part->material.name);
    sink_items(sink, flattened_triangle_count(part), LINE_SIZE, write_face, writer);
    writer->vertices += (int64_t)vertices;
    writer->normals += (int64_t)normals;
    writer->uvs += (int64_t)uvs;
}

void obj_write_scene(Sink *sink, const Scene *scene, const MeshFileOptions *options) {
    ObjWriter writer = {.decimals = scene->decimals};
    for (int value = 0; value < 256; value++) {
        char text[NUMBER_TEXT_SIZE];
        ChannelText *level = &writer.levels[value];
        level->length = (uint8_t)(number_write_fixed(text, value / 255.0, COLOR_DECIMALS) - text);
        memcpy(level->text, text, level->length);
    }
    sink_text(sink, "# Made by Sprawl. Y is up.\n");
    for (size_t i = 0; i < scene->part_count; i++) {
        writer.part = &scene->parts[i];
        if (!scene_continues_object(scene, i))
            write_name(sink, "o ", writer.part->name);
        write_part(sink, &writer);
    }
}

// Writes a scene with instances, a shared texture, normals and colours to standard output:
//
//     sprawl-sample-scene FORMAT [compress]
//
// meshes.test.mjs knows what is in it.
#include "api/formats/mesh/mesh_formats.h"

#include <unistd.h>

#define TEXTURE_SIDE 32
#define THIRD_ROOT 0.57735027F // a component of a unit vector along a diagonal

// Red in the top left quarter, green in the top right, and blue below.
static Texture paint_texture(void) {
    static uint8_t texels[TEXTURE_SIDE][TEXTURE_SIDE][4];
    for (int row = 0; row < TEXTURE_SIDE; row++)
        for (int column = 0; column < TEXTURE_SIDE; column++) {
            texels[row][column][row >= TEXTURE_SIDE / 2 ? 2 : column >= TEXTURE_SIDE / 2] = UINT8_MAX;
            texels[row][column][3] = UINT8_MAX;
        }
    return (Texture){TEXTURE_SIDE, TEXTURE_SIDE, texels[0][0]};
}

static Vec3 tetrahedron[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
static Vec3 outward[] = {{THIRD_ROOT, THIRD_ROOT, THIRD_ROOT},
                         {THIRD_ROOT, -THIRD_ROOT, -THIRD_ROOT},
                         {-THIRD_ROOT, THIRD_ROOT, -THIRD_ROOT},
                         {-THIRD_ROOT, -THIRD_ROOT, THIRD_ROOT}};
static uint32_t faces[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
static Color colors[] = {0xff0000ff, 0x80ff00ff, 0x4080c0ff, 0xffffffff};
static Uv quarters[] = {{0.25F, 0.25F}, {0.75F, 0.25F}, {0.75F, 0.75F}, {0.25F, 0.75F}};
static Instance trees[] = {{{0, 0, 0}, {0, 0, 0}, 1, {1, 1, 1}},
                           {{10, 2, -3}, {0, 0.6F, 0}, 0.8F, {1, 3, 0.5F}},
                           {{-7, 0, 4}, {0.48F, 0, 0.64F}, 0.6F, {2, 2, 2}}};
static Instance rocks[] = {{{3, 0, 9}, {0, 0, 1}, 0, {0.5F, 0.25F, 1}}};

static Vec3 floor_corners[] = {{-20, -2, -20}, {20, -2, -20}, {20, -2, 20}, {-20, -2, 20}};
static Vec3 upward[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
static uint32_t floor_faces[] = {0, 2, 1, 0, 3, 2};

static MeshWriter *writer_named(const char *wanted) {
#define RETURN_IF_WANTED(name, ...)                                                                          \
    if (strcmp(wanted, #name) == 0)                                                                          \
        return name##_write_scene;
    EACH_MESH_FORMAT(RETURN_IF_WANTED, )
    return NULL;
}

int main(int count, char **arguments) {
    MeshWriter *writer = count > 1 ? writer_named(arguments[1]) : NULL;
    if (!writer)
        return 2;
    Material painted = {0xffffffff, USUAL_ROUGHNESS, .texture = paint_texture()};
    ScenePart parts[] = {
        {"floor", {floor_corners, upward, NULL, quarters, floor_faces, 4, 2}, painted},
        {"trees",
         {tetrahedron, outward, NULL, quarters, faces, 4, 4},
         painted,
         .instances = trees,
         .instance_count = COUNT_OF(trees)},
        {"rocks",
         {tetrahedron, outward, colors, NULL, faces, 4, 4},
         material_plain(0x808080ff),
         .instances = rocks,
         .instance_count = COUNT_OF(rocks)},
    };
    static Sink sink;
    Context context;
    context_open(&context, backend_cpu(), 1);
    sink_open(&sink, &context, sink_to_descriptor, &(int){STDOUT_FILENO});
    writer(&sink, &(Scene){parts, COUNT_OF(parts), -1}, &(MeshFileOptions){.compress = count > 2});
    bool is_written = sink_flush(&sink);
    context_close(&context);
    return !is_written;
}

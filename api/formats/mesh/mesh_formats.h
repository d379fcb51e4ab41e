// The list of mesh formats. To add one, define NAME_write_scene in NAME_write.c and add a line here. Every
// job type that offers a scene then has it.
#pragma once

#include "api/io/sink.h"
#include "engine/scene/scene.h"

// What a format's own options fill.
typedef struct {
    bool compress;
} MeshFileOptions;

// A line gives the name, the media type, whether the format is text, the rows of its own options, and a
// sentence about it. `at` is where the MeshFileOptions lie in the struct that the rows fill.
// clang-format off
#define EACH_MESH_FORMAT(X, ...) \
    X(obj, "model/obj", true, NO_FILE_OPTIONS, "Wavefront OBJ, which is text.", __VA_ARGS__) \
    X(glb, "model/gltf-binary", false, GLB_OPTIONS, "Binary glTF, for the web and game engines.", __VA_ARGS__) \
    X(stl, "model/stl", false, NO_FILE_OPTIONS, "Binary STL, for printing: no colours, and an upright shape has z up.", __VA_ARGS__) \
    X(ply, "application/octet-stream", false, NO_FILE_OPTIONS, "Binary PLY.", __VA_ARGS__)

#define NO_FILE_OPTIONS(at)
#define GLB_OPTIONS(at) \
    {"compress", PARAM_BOOLEAN, (at) + offsetof(MeshFileOptions, compress), "false", \
     .description = "Makes the file several times smaller, by extensions that three.js reads but Godot and Blender do not."},
// clang-format on

// The scene is in host memory. A writer records a failure on the sink's context.
typedef void MeshWriter(Sink *sink, const Scene *scene, const MeshFileOptions *options);

// A glb for viewers that stream. Even without `compress` it has JPEG textures, and the extensions for small
// integers and for instances, which need no decoder.
MeshWriter glb_write_tile;

bool mesh_writer_stores_textures(MeshWriter *writer);

// The most that any mesh writer takes from the arena, beside the scene.
size_t mesh_write_memory(double triangle_count, const MeshFileOptions *options);

#define DECLARE_MESH_WRITER(name, ...) MeshWriter name##_write_scene;
EACH_MESH_FORMAT(DECLARE_MESH_WRITER, )

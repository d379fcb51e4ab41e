// Stores a part's vertices and triangles in a glTF file: plainly (gltf_plain.c) or compressed
// (gltf_packed.c).
#pragma once

#include "api/formats/mesh/bounds.h"
#include "api/formats/mesh/gltf.h"

#define GLTF_ARRAYS_OF_A_MESH 7
#define GLTF_QUANTIZATION "KHR_mesh_quantization"

// How a stored position becomes one of the scene: it is multiplied by `scale`, and `origin` is added.
typedef struct {
    Point3 origin;
    double scale;
} GltfPlacing;

typedef struct {
    json_t *primitive; // with its attributes and indices
    GltfPlacing placing;
} GltfMesh;

// The grid that a scene's compressed positions are rounded to. All its parts share it, so they still meet.
typedef struct {
    Point3 origin;
    double step;
    bool fits_16_bits;
} PositionGrid;

GltfMesh gltf_add_plain_mesh(Gltf *gltf, const ScenePart *part);
// The same with small integers for normals, colours and indices, which viewers read without a decoder.
GltfMesh gltf_add_lean_mesh(Gltf *gltf, const ScenePart *part);

PositionGrid gltf_choose_grid(Context *context, const Scene *scene);
GltfMesh gltf_add_packed_mesh(Gltf *gltf, const ScenePart *part, const PositionGrid *grid);

// What every way of packing shares.
void gltf_choose_codecs(void);
json_int_t gltf_add_packed_indices(Gltf *gltf, GltfArray packed, size_t count, size_t vertex_count);
// These write four bytes for each of `count` vertices. `order` lists those, or is NULL for the mesh's own.
void gltf_round_normals(const Mesh *mesh, const uint32_t *order, size_t count, void *items);
void gltf_round_colors(const Mesh *mesh, const uint32_t *order, size_t count, void *items);
void gltf_convert_ids(const Mesh *mesh, const uint32_t *order, size_t count, void *items);

// Viewers multiply a texture by the vertices' colours, which only a pattern is meant for.
static inline bool gltf_stores_colors(const ScenePart *part) {
    return part->mesh.colors && (!part->material.texture.pixels || part->material.is_pattern);
}

static inline json_t *gltf_point(Point3 point) {
    return json_pack("[fff]", point.x, point.y, point.z);
}

// glTF wants the bounds of positions exactly as they are stored.
static inline void gltf_set_bounds(Gltf *gltf, json_int_t accessor, PointBox box) {
    json_object_update_new(json_array_get(json_object_get(gltf->root, "accessors"), (size_t)accessor),
                           json_pack("{so so}", "min", gltf_point(box.low), "max", gltf_point(box.high)));
}

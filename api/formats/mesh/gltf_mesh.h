// Stores a part's vertices and triangles in a glTF file: plainly (gltf_plain.c) or compressed
// (gltf_packed.c).
#pragma once

#include "api/formats/mesh/bounds.h"
#include "api/formats/mesh/gltf.h"

#define GLTF_ARRAYS_OF_A_MESH 5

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

PositionGrid gltf_choose_grid(Context *context, const Scene *scene);
GltfMesh gltf_add_packed_mesh(Gltf *gltf, const ScenePart *part, const PositionGrid *grid);

// Viewers multiply a texture by the vertices' colours, so a part that has one goes without them.
static inline bool gltf_stores_colors(const ScenePart *part) {
    return part->mesh.colors && !part->material.texture.pixels;
}

static inline json_t *gltf_point(Point3 point) {
    return json_pack("[fff]", point.x, point.y, point.z);
}

// glTF wants the bounds of positions exactly as they are stored.
static inline void gltf_set_bounds(Gltf *gltf, json_int_t accessor, PointBox box) {
    json_object_update_new(json_array_get(json_object_get(gltf->root, "accessors"), (size_t)accessor),
                           json_pack("{so so}", "min", gltf_point(box.low), "max", gltf_point(box.high)));
}

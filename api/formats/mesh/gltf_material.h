// Stores a scene's materials, and their textures, in a glTF file.
#pragma once

#include "api/formats/mesh/gltf.h"
#include "engine/scene/scene.h"

#define GLTF_ARRAYS_OF_A_MATERIAL 2

typedef struct {
    GltfArray colors, roughness; // the files of its textures, if it is the first part to wear them
    json_int_t color_texture, roughness_texture, material;
} GltfPartLook;

typedef struct {
    const Scene *scene;
    bool compress;
    GltfPartLook *looks; // for each part
} GltfMaterials;

// Encodes the patterns, which are small and many, all at once.
GltfMaterials gltf_open_materials(Context *context, const Scene *scene, bool compress);

// Parts must come in order. Returns the index of the part's material, which it shares with an earlier part if
// the two have the same name.
json_int_t gltf_add_material(Gltf *gltf, const GltfMaterials *materials, size_t index);

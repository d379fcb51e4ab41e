// Stores a scene's materials, and their textures, in a glTF file.
#pragma once

#include "api/formats/mesh/gltf.h"
#include "engine/image/picture.h"
#include "engine/scene/scene.h"

#define GLTF_ARRAYS_OF_A_MATERIAL 3

typedef struct {
    GltfArray colors, roughness, normals; // the files of its textures, if it is the first part to wear them
    json_int_t color_texture, roughness_texture, material;
} GltfPartLook;

typedef struct {
    const Scene *scene;
    bool is_lossy;       // any texture may be a JPEG, and not only a pattern
    GltfPartLook *looks; // for each part
} GltfMaterials;

// Encodes the patterns, which are small and many, all at once.
GltfMaterials gltf_open_materials(Context *context, const Scene *scene, bool is_lossy);

// Parts must come in order. Returns the index of the part's material, which it shares with an earlier part if
// the two have the same name.
json_int_t gltf_add_material(Gltf *gltf, const GltfMaterials *materials, size_t index);

// The alpha of a texture as a roughness map: a grey picture with half its sides. `pixels` has that much room.
Picture gltf_roughness_picture(const Texture *texture, uint8_t *pixels);

// Stores a part's material in a glTF file, with its texture.
#pragma once

#include "api/formats/mesh/gltf.h"
#include "engine/scene/scene.h"

// Takes the parts in order, and returns the material's index. A texture is a JPEG if `compress`, or else a
// PNG.
json_int_t gltf_add_material(Gltf *gltf, const Scene *scene, size_t index, bool compress);

// Stores a part's instances in a glTF file. Each function returns what the part's node holds beside its name.
#pragma once

#include "api/formats/mesh/gltf.h"
#include "engine/scene/scene.h"

#define GLTF_ARRAYS_OF_INSTANCES 3

// With a node for each, among the file's `leaf_nodes`. `decimals` is the scene's.
json_t *gltf_place_by_children(Gltf *gltf, const ScenePart *part, json_int_t mesh, int decimals);

// With EXT_mesh_gpu_instancing. It takes the attributes, which the next function gives in plain floats.
json_t *gltf_place_by_extension(Gltf *gltf, json_t *attributes, json_int_t mesh);
json_t *gltf_add_plain_instances(Gltf *gltf, const ScenePart *part);

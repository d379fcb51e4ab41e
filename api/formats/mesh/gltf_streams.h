// Compresses a detailed scene, which has many parts and is too fine for 16 bits. Each array of each part is a
// stream, and threads pack all the streams at once. Triangles and vertices keep their order.
#pragma once

#include "api/formats/mesh/gltf_mesh.h"

typedef struct {
    struct GltfStream *streams; // the same number for each part
    Point3 origin;              // that positions in the scene are measured from
} GltfStreams;

GltfStreams gltf_pack_streams(Context *context, const Scene *scene);

GltfMesh gltf_add_streamed_mesh(Gltf *gltf, const GltfStreams *streams, size_t index);

// Returns the attributes of EXT_mesh_gpu_instancing. Their node must move them to the origin.
json_t *gltf_add_streamed_instances(Gltf *gltf, const GltfStreams *streams, size_t index);

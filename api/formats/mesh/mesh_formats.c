#include "api/formats/mesh/mesh_formats.h"

#include "api/io/sink_items.h"

// The reordered and the packed arrays, and what meshoptimizer holds meanwhile.
#define COMPRESSING_BYTES_FOR_A_TRIANGLE 72

bool mesh_writer_stores_textures(MeshWriter *writer) {
    return writer == glb_write_scene;
}

size_t mesh_write_memory(double triangle_count, const MeshFileOptions *options) {
    return SINK_ITEMS_MEMORY +
           (options->compress ? COMPRESSING_BYTES_FOR_A_TRIANGLE * (size_t)triangle_count : 0);
}

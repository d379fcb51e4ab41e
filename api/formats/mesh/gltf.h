// A binary glTF 2.0 file in the making: its JSON as values, and the list of arrays that will follow it.
#pragma once

#include "api/io/sink_items.h"

#include <jansson.h>

enum {
    GL_BYTE = 5120,
    GL_UNSIGNED_BYTE = 5121,
    GL_UNSIGNED_SHORT = 5123,
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_LINEAR = 9729,
    GL_LINEAR_MIPMAP_LINEAR = 9987,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963,
};

// An array for the binary chunk. It must last until gltf_write.
typedef struct {
    const void *data;
    size_t count, item_size;
    ItemWriter *convert; // makes each item from `data`; NULL if that holds them as they are to be stored
} GltfArray;

// How an array's items are to be read.
typedef struct {
    const char *type; // such as "VEC3"
    int component;
    bool is_normalized;
    int target; // 0 for an array that is neither vertices nor indices
} GltfLayout;

typedef struct {
    Context *context; // on the CPU
    json_t *root;
    GltfArray *arrays;
    size_t array_count;
    uint64_t size;          // of the binary chunk so far
    uint64_t unpacked_size; // of the arrays that are packed in it
    // The nodes of instances are too many to hold as values. They come first in the file's list, so the
    // others are numbered from `leaf_count`. Each ends with a comma.
    SinkMemory leaf_nodes;
    json_int_t leaf_count, leaves_written;
} Gltf;

// There will be no more than `most_arrays`.
Gltf gltf_open(Context *context, size_t most_arrays);

// Takes the value into one of the top-level lists, and returns its index there.
json_int_t gltf_add(Gltf *gltf, const char *list, json_t *value);
void gltf_require_extension(Gltf *gltf, const char *name);

// Each of these returns the index of a new buffer view.
json_int_t gltf_add_view(Gltf *gltf, GltfArray array, int target);
// `packed` holds `count` items as EXT_meshopt_compression packs them. `filter` is one of its filters, or
// NULL.
json_int_t gltf_add_packed_view(Gltf *gltf, GltfArray packed, size_t count, size_t item_size, int target,
                                const char *filter);

// Returns the accessor's index.
json_int_t gltf_add_accessor(Gltf *gltf, json_int_t view, size_t count, GltfLayout layout);
// The same for an array that is stored as it is.
json_int_t gltf_add_array(Gltf *gltf, GltfArray array, GltfLayout layout);

// Writes the file, and frees the JSON.
void gltf_write(Gltf *gltf, Sink *sink);

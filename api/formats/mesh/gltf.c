#include "api/formats/mesh/gltf.h"

#include "api/io/json.h"

#include <stdlib.h>

#define MESHOPT "EXT_meshopt_compression"

enum {
    GLTF_VERSION = 2,
    FILE_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    ALIGNMENT = 4,
    STORED_BUFFER = 0,
    UNPACKED_BUFFER = 1, // it has no bytes in the file: readers unpack into it
};

static uint64_t padding_after(uint64_t size) {
    return (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT;
}

Gltf gltf_open(Context *context, size_t most_arrays) {
    json_t *root = json_pack("{s{ss ss} si}", "asset", "version", "2.0", "generator", "Sprawl", "scene", 0);
    return (Gltf){context, root, CONTEXT_NEW_HOST(context, GltfArray, most_arrays)};
}

// A list appears with its first value, since glTF allows no empty one.
json_int_t gltf_add(Gltf *gltf, const char *list, json_t *value) {
    if (!json_object_get(gltf->root, list))
        json_object_set_new(gltf->root, list, json_array());
    json_t *values = json_object_get(gltf->root, list);
    json_array_append_new(values, value);
    return (json_int_t)json_array_size(values) - 1;
}

void gltf_require_extension(Gltf *gltf, const char *name) {
    const json_t *used = json_object_get(gltf->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++)
        if (strcmp(json_string_value(json_array_get(used, i)), name) == 0)
            return;
    gltf_add(gltf, "extensionsUsed", json_string(name));
    gltf_add(gltf, "extensionsRequired", json_string(name));
}

// Takes `size` bytes at the end of a buffer, whose length is `*length`.
static json_t *take_range(int buffer, uint64_t *length, uint64_t size) {
    json_t *range = json_pack("{si sI sI}", "buffer", buffer, "byteOffset", (json_int_t)*length, "byteLength",
                              (json_int_t)size);
    *length += size + padding_after(size);
    return range;
}

static json_t *store_array(Gltf *gltf, GltfArray array) {
    if (context_ok(gltf->context))
        gltf->arrays[gltf->array_count++] = array;
    return take_range(STORED_BUFFER, &gltf->size, (uint64_t)array.count * array.item_size);
}

static json_int_t add_view(Gltf *gltf, json_t *view, size_t item_size, int target) {
    if (target == GL_ARRAY_BUFFER)
        json_object_set_new(view, "byteStride", json_integer((json_int_t)item_size));
    if (target != 0)
        json_object_set_new(view, "target", json_integer(target));
    return gltf_add(gltf, "bufferViews", view);
}

json_int_t gltf_add_view(Gltf *gltf, GltfArray array, int target) {
    return add_view(gltf, store_array(gltf, array), array.item_size, target);
}

json_int_t gltf_add_packed_view(Gltf *gltf, GltfArray packed, size_t count, size_t item_size, int target,
                                const char *filter) {
    gltf_require_extension(gltf, MESHOPT);
    json_t *packing = store_array(gltf, packed);
    json_object_update_new(packing, json_pack("{sI sI ss ss*}", "byteStride", (json_int_t)item_size, "count",
                                              (json_int_t)count, "mode",
                                              target == GL_ELEMENT_ARRAY_BUFFER ? "TRIANGLES" : "ATTRIBUTES",
                                              "filter", filter));
    json_t *view = take_range(UNPACKED_BUFFER, &gltf->unpacked_size, (uint64_t)count * item_size);
    json_object_set_new(view, "extensions", json_pack("{so}", MESHOPT, packing));
    return add_view(gltf, view, item_size, target);
}

json_int_t gltf_add_accessor(Gltf *gltf, json_int_t view, size_t count, GltfLayout layout) {
    return gltf_add(gltf, "accessors",
                    json_pack("{sI si ss sI so*}", "bufferView", view, "componentType", layout.component,
                              "type", layout.type, "count", (json_int_t)count, "normalized",
                              layout.is_normalized ? json_true() : NULL));
}

json_int_t gltf_add_array(Gltf *gltf, GltfArray array, GltfLayout layout) {
    return gltf_add_accessor(gltf, gltf_add_view(gltf, array, layout.target), array.count, layout);
}

static void write_word(Sink *sink, uint64_t value) {
    sink_write(sink, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

// Puts the leaves at the start of the top-level list of nodes, which comes before any scene's.
static void write_json(const Gltf *gltf, Sink *sink, const char *text) {
    static const char opening[] = "\"nodes\":[";
    const char *rest = gltf->leaf_nodes.size > 0 ? strstr(text, opening) + strlen(opening) : text;
    sink_write(sink, text, (size_t)(rest - text));
    sink_write(sink, gltf->leaf_nodes.bytes, gltf->leaf_nodes.size);
    sink_text(sink, rest);
}

static void write_head(const Gltf *gltf, Sink *sink) {
    char *text = json_text(gltf->root);
    uint64_t length = strlen(text) + gltf->leaf_nodes.size, padding = padding_after(length);
    uint64_t size = FILE_HEADER_SIZE + CHUNK_HEADER_SIZE + length + padding;
    size += gltf->size > 0 ? CHUNK_HEADER_SIZE + gltf->size : 0;
    if (size > UINT32_MAX)
        context_fail(sink->context, STATUS_TOO_LARGE, "the mesh would pass glb's limit of 4 GiB");
    sink_text(sink, "glTF");
    write_word(sink, GLTF_VERSION);
    write_word(sink, size);
    write_word(sink, length + padding);
    sink_text(sink, "JSON");
    write_json(gltf, sink, text);
    sink_write(sink, "   ", padding);
    free(text);
}

static void write_arrays(const Gltf *gltf, Sink *sink) {
    write_word(sink, gltf->size);
    sink_write(sink, "BIN\0", ALIGNMENT);
    for (const GltfArray *array = gltf->arrays; array < gltf->arrays + gltf->array_count; array++) {
        if (array->convert)
            sink_items(sink, array->count, array->item_size, array->convert, array->data);
        else
            sink_write(sink, array->data, array->count * array->item_size);
        sink_write(sink, "\0\0\0", padding_after(array->count * array->item_size));
    }
}

void gltf_write(Gltf *gltf, Sink *sink) {
    if (gltf->size > 0)
        gltf_add(gltf, "buffers", json_pack("{sI}", "byteLength", (json_int_t)gltf->size));
    if (gltf->unpacked_size > 0)
        gltf_add(gltf, "buffers",
                 json_pack("{sI s{s{sb}}}", "byteLength", (json_int_t)gltf->unpacked_size, "extensions",
                           MESHOPT, "fallback", true));
    if (context_ok(gltf->context))
        write_head(gltf, sink);
    if (gltf->size > 0 && context_ok(gltf->context))
        write_arrays(gltf, sink);
    json_decref(gltf->root);
    free(gltf->leaf_nodes.bytes);
}

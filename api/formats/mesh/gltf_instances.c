#include "api/formats/mesh/gltf_instances.h"

#define INSTANCING "EXT_mesh_gpu_instancing"
#define NODE_TEXT_SIZE (12 * NUMBER_TEXT_SIZE + 64)
#define SHAPE_DECIMALS 5 // of a turn or a scale, unless the scene keeps all its digits

typedef struct {
    const Instance *instances;
    json_int_t mesh;
    int decimals;
} NodeWriter;

static char *convert_translation(const void *instances, size_t index, char *out) {
    return item_put(out, &((const Instance *)instances)[index].position, sizeof(Vec3));
}

static char *convert_rotation(const void *instances, size_t index, char *out) {
    const Instance *instance = (const Instance *)instances + index;
    return item_put(item_put(out, &instance->turn_axis, sizeof(Vec3)), &instance->turn_cosine, sizeof(float));
}

static char *convert_scale(const void *instances, size_t index, char *out) {
    return item_put(out, &((const Instance *)instances)[index].scale, sizeof(Vec3));
}

static json_int_t add_instance_array(Gltf *gltf, const ScenePart *part, size_t floats, ItemWriter *convert) {
    return gltf_add_array(gltf,
                          (GltfArray){part->instances, part->instance_count, floats * sizeof(float), convert},
                          (GltfLayout){floats == 3 ? "VEC3" : "VEC4", GL_FLOAT});
}

json_t *gltf_add_plain_instances(Gltf *gltf, const ScenePart *part) {
    json_int_t translations = add_instance_array(gltf, part, 3, convert_translation);
    json_int_t rotations = add_instance_array(gltf, part, 4, convert_rotation);
    json_int_t scales = add_instance_array(gltf, part, 3, convert_scale);
    return json_pack("{sI sI sI}", "TRANSLATION", translations, "ROTATION", rotations, "SCALE", scales);
}

json_t *gltf_place_by_extension(Gltf *gltf, json_t *attributes, json_int_t mesh) {
    gltf_require_extension(gltf, INSTANCING);
    return json_pack("{sI s{s{so}}}", "mesh", mesh, "extensions", INSTANCING, "attributes", attributes);
}

static char *put_text(char *out, const char *text) {
    return item_put(out, text, strlen(text));
}

static char *put_numbers(char *out, const char *key, const float *values, int count, int decimals) {
    out = put_text(out, key);
    for (int at = 0; at < count; at++) {
        *out++ = at == 0 ? '[' : ',';
        out = number_write_rounded(out, values[at], decimals);
    }
    return put_text(out, "]");
}

static char *write_node(const void *state, size_t index, char *out) {
    const NodeWriter *writer = state;
    const Instance *instance = &writer->instances[index];
    Vec3 at = instance->position, axis = instance->turn_axis, scale = instance->scale;
    int decimals = writer->decimals < 0 ? NUMBER_EXACT : SHAPE_DECIMALS;
    out = number_write_integer(put_text(out, "{\"mesh\":"), writer->mesh);
    out = put_numbers(out, ",\"translation\":", (float[]){at.x, at.y, at.z}, 3, writer->decimals);
    out = put_numbers(out, ",\"rotation\":", (float[]){axis.x, axis.y, axis.z, instance->turn_cosine}, 4,
                      decimals);
    out = put_numbers(out, ",\"scale\":", (float[]){scale.x, scale.y, scale.z}, 3, decimals);
    return put_text(out, "},");
}

json_t *gltf_place_by_children(Gltf *gltf, const ScenePart *part, json_int_t mesh, int decimals) {
    Sink *sink = CONTEXT_NEW_HOST(gltf->context, Sink, 1);
    if (sink) {
        sink_open(sink, gltf->context, sink_to_memory, &gltf->leaf_nodes);
        sink_items(sink, part->instance_count, NODE_TEXT_SIZE, write_node,
                   &(NodeWriter){part->instances, mesh, decimals});
        sink_flush(sink);
    }
    context_free(gltf->context, sink);
    json_t *children = json_array();
    for (size_t i = 0; i < part->instance_count; i++)
        json_array_append_new(children, json_integer(gltf->leaves_written++));
    return json_pack("{so}", "children", children);
}

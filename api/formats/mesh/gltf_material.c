#include "api/formats/mesh/gltf_material.h"

#include "api/formats/image/jpeg_write.h"
#include "api/formats/picture_formats.h"

#include <stdlib.h>

// The file's bytes, in the arena.
static GltfArray encode_texture(Context *context, const Texture *texture, RasterWriter *write) {
    SinkMemory file = {0};
    Sink *sink = CONTEXT_NEW_HOST(context, Sink, 1);
    if (sink) {
        sink_open(sink, context, sink_to_memory, &file);
        write(sink, &(Picture){texture->width, texture->height, texture->pixels});
        sink_flush(sink);
    }
    context_free(context, sink);
    char *kept = CONTEXT_NEW_HOST(context, char, file.size);
    if (kept && file.bytes)
        memcpy(kept, file.bytes, file.size);
    free(file.bytes);
    return (GltfArray){kept, file.size, 1};
}

static json_t *refer_to_clamping(Gltf *gltf) {
    json_t *sampler = json_pack("{si si}", "wrapS", GL_CLAMP_TO_EDGE, "wrapT", GL_CLAMP_TO_EDGE);
    return json_integer(gltf_add(gltf, "samplers", sampler));
}

static json_int_t add_texture(Gltf *gltf, const Material *material, bool compress) {
    GltfArray file =
        encode_texture(gltf->context, &material->texture, compress ? jpeg_write_picture : png_write_picture);
    json_int_t view = gltf_add_view(gltf, file, 0);
    json_int_t image =
        gltf_add(gltf, "images",
                 json_pack("{sI ss}", "bufferView", view, "mimeType", compress ? "image/jpeg" : "image/png"));
    json_t *sampler = material->is_clamped ? refer_to_clamping(gltf) : NULL;
    return gltf_add(gltf, "textures", json_pack("{sI so*}", "source", image, "sampler", sampler));
}

// A part shares the texture of an earlier one that has the same pixels. Materials are numbered as parts are.
static json_t *refer_to_texture(Gltf *gltf, const Scene *scene, size_t part, bool compress) {
    const Texture *texture = &scene->parts[part].material.texture;
    for (size_t earlier = 0; earlier < part; earlier++) {
        if (scene->parts[earlier].material.texture.pixels != texture->pixels)
            continue;
        const json_t *material = json_array_get(json_object_get(gltf->root, "materials"), earlier);
        return json_incref(
            json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture"));
    }
    return json_pack("{sI}", "index", add_texture(gltf, &scene->parts[part].material, compress));
}

json_int_t gltf_add_material(Gltf *gltf, const Scene *scene, size_t index, bool compress) {
    const ScenePart *part = &scene->parts[index];
    const Material *material = &part->material;
    // Viewers multiply this factor by the texture or the vertices' colours, so a part that has them keeps it
    // white.
    bool is_white = part->mesh.colors || material->texture.pixels;
    json_t *factor = json_array();
    for (int channel = 0; channel < 3; channel++)
        json_array_append_new(
            factor, json_real(is_white ? 1 : color_to_light(color_channel(material->color, channel))));
    uint8_t alpha = color_channel(material->color, 3);
    json_array_append_new(factor, json_real(alpha / 255.0));
    json_t *surface =
        json_pack("{sf sf so so*}", "metallicFactor", material->metalness, "roughnessFactor",
                  material->roughness, "baseColorFactor", factor, "baseColorTexture",
                  material->texture.pixels ? refer_to_texture(gltf, scene, index, compress) : NULL);
    return gltf_add(gltf, "materials",
                    json_pack("{ss so ss*}", "name", part->name, "pbrMetallicRoughness", surface, "alphaMode",
                              alpha < UINT8_MAX ? "BLEND" : NULL));
}

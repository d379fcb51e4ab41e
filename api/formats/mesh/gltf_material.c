#include "api/formats/mesh/gltf_material.h"

#include "api/formats/image/jpeg_write.h"
#include "api/formats/picture_formats.h"

#include <stdlib.h>

// A file that one thread encodes while others do theirs.
typedef struct {
    const Texture *texture;
    uint8_t *halved; // room for its alpha as a grey picture of half the size; NULL to encode its colours
    Sink *sink;
    SinkMemory file;
    bool is_done;
    GltfArray *kept;
} JpegTask;

static void encode(Context *context, Sink *sink, RasterWriter *write, Picture picture, SinkMemory *file) {
    sink_open(sink, context, sink_to_memory, file);
    write(sink, &picture);
    sink_flush(sink);
}

// Moves the file's bytes to the arena.
static GltfArray keep_file(Context *context, SinkMemory file) {
    char *kept = CONTEXT_NEW_HOST(context, char, file.size);
    if (kept && file.bytes)
        memcpy(kept, file.bytes, file.size);
    free(file.bytes);
    return (GltfArray){kept, file.size, 1};
}

static GltfArray encode_texture(Context *context, const Texture *texture, RasterWriter *write) {
    SinkMemory file = {0};
    Sink *sink = CONTEXT_NEW_HOST(context, Sink, 1);
    if (sink)
        encode(context, sink, write, (Picture){texture->width, texture->height, texture->pixels}, &file);
    context_free(context, sink);
    return keep_file(context, file);
}

Picture gltf_roughness_picture(const Texture *texture, uint8_t *pixels) {
    Picture grey = {(texture->width + 1) / 2, (texture->height + 1) / 2, pixels};
    size_t width = (size_t)texture->width, height = (size_t)texture->height;
    for (size_t row = 0; row < height; row += 2) {
        const uint8_t *upper = texture->pixels + 4 * width * row + 3,
                      *lower = upper + (row + 1 < height ? 4 * width : 0);
        for (size_t column = 0; column < width; column += 2, pixels += 4) {
            size_t left = 4 * column, right = 4 * MIN(column + 1, width - 1);
            memset(pixels, (upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4, 4);
        }
    }
    return grey;
}

// Threads may not share a context, so each task has one of its own.
static void run_task(void *tasks, size_t index, int thread) {
    JpegTask *task = (JpegTask *)tasks + index;
    const Texture *texture = task->texture;
    Context context;
    context_open(&context, backend_cpu(), 1);
    encode(&context, task->sink, jpeg_write_picture,
           task->halved ? gltf_roughness_picture(texture, task->halved)
                        : (Picture){texture->width, texture->height, texture->pixels},
           &task->file);
    task->is_done = context_ok(&context);
    context_close(&context);
}

// JPEG has no holes.
static bool is_jpeg(const Material *material, bool is_lossy) {
    return (is_lossy || material->is_pattern) && material->alpha_use != ALPHA_CUTOUT;
}

static size_t list_tasks(Context *context, const GltfMaterials *materials, JpegTask *tasks) {
    size_t count = 0;
    for (size_t part = 0; part < materials->scene->part_count; part++) {
        const Material *material = &materials->scene->parts[part].material;
        const Texture *texture = &material->texture;
        if (material->normal_map.pixels)
            tasks[count++] = (JpegTask){&material->normal_map, NULL, CONTEXT_NEW_HOST(context, Sink, 1),
                                        .kept = &materials->looks[part].normals};
        if (!texture->pixels || scene_first_with_texture(materials->scene, part) != part)
            continue;
        if (is_jpeg(material, materials->is_lossy))
            tasks[count++] = (JpegTask){texture, NULL, CONTEXT_NEW_HOST(context, Sink, 1),
                                        .kept = &materials->looks[part].colors};
        if (material->alpha_use == ALPHA_ROUGHNESS)
            tasks[count++] =
                (JpegTask){texture,
                           CONTEXT_NEW_HOST(context, uint8_t,
                                            ((size_t)texture->width + 1) * ((size_t)texture->height + 1)),
                           CONTEXT_NEW_HOST(context, Sink, 1), .kept = &materials->looks[part].roughness};
    }
    return count;
}

GltfMaterials gltf_open_materials(Context *context, const Scene *scene, bool is_lossy) {
    GltfMaterials materials = {scene, is_lossy, CONTEXT_NEW_HOST(context, GltfPartLook, scene->part_count)};
    JpegTask *tasks = CONTEXT_NEW_HOST(context, JpegTask, GLTF_ARRAYS_OF_A_MATERIAL * scene->part_count);
    if (!context_ok(context))
        return materials;
    size_t count = list_tasks(context, &materials, tasks);
    if (context_ok(context))
        context_parallel(context, count, run_task, tasks);
    for (JpegTask *task = tasks; task < tasks + count; task++) {
        if (context_ok(context) && !task->is_done)
            context_fail(context, STATUS_OUT_OF_MEMORY, "there is no memory to write a JPEG");
        context_free(context, task->halved);
        context_free(context, task->sink);
        *task->kept = keep_file(context, task->file);
    }
    context_free(context, tasks);
    return materials;
}

// Cesium makes no mipmaps unless a sampler asks for them.
static json_t *refer_to_sampler(Gltf *gltf, int wrapping) {
    json_t *sampler = json_pack("{si si si si}", "magFilter", GL_LINEAR, "minFilter", GL_LINEAR_MIPMAP_LINEAR,
                                "wrapS", wrapping, "wrapT", wrapping);
    return json_integer(gltf_add(gltf, "samplers", sampler));
}

static json_int_t add_texture(Gltf *gltf, const Material *material, GltfArray file, const char *type) {
    json_int_t view = gltf_add_view(gltf, file, 0);
    json_int_t image = gltf_add(gltf, "images", json_pack("{sI ss}", "bufferView", view, "mimeType", type));
    json_t *sampler = material->is_clamped ? refer_to_sampler(gltf, GL_CLAMP_TO_EDGE) : NULL;
    return gltf_add(gltf, "textures", json_pack("{sI so*}", "source", image, "sampler", sampler));
}

// A part shares the textures of an earlier one that has the same pixels.
static void refer_to_textures(Gltf *gltf, const GltfMaterials *materials, size_t part, json_t *surface) {
    size_t first = scene_first_with_texture(materials->scene, part);
    const Material *material = &materials->scene->parts[first].material;
    GltfPartLook *look = &materials->looks[first];
    if (first == part)
        look->color_texture =
            is_jpeg(material, materials->is_lossy)
                ? add_texture(gltf, material, look->colors, "image/jpeg")
                : add_texture(gltf, material,
                              encode_texture(gltf->context, &material->texture, png_write_picture),
                              "image/png");
    json_object_set_new(surface, "baseColorTexture", json_pack("{sI}", "index", look->color_texture));
    if (material->alpha_use != ALPHA_ROUGHNESS)
        return;
    if (first == part)
        look->roughness_texture = add_texture(gltf, material, look->roughness, "image/jpeg");
    json_object_set_new(surface, "metallicRoughnessTexture",
                        json_pack("{sI}", "index", look->roughness_texture));
}

static void refer_to_file(Gltf *gltf, json_t *surface, const char *use, const char *url) {
    if (!url)
        return;
    json_int_t image = gltf_add(gltf, "images", json_pack("{ss}", "uri", url));
    json_int_t texture =
        gltf_add(gltf, "textures",
                 json_pack("{sI so}", "source", image, "sampler", refer_to_sampler(gltf, GL_REPEAT)));
    json_object_set_new(surface, use, json_pack("{sI}", "index", texture));
}

// Viewers multiply the material's colour by the texture or the vertices' colours, so a part that has them
// keeps it white.
static bool is_white(const ScenePart *part) {
    return part->mesh.colors || part->material.texture.pixels || part->material.color_file;
}

static json_t *describe_surface(const ScenePart *part) {
    const Material *material = &part->material;
    json_t *factor = json_array();
    for (int channel = 0; channel < 3; channel++)
        json_array_append_new(
            factor, json_real(is_white(part) ? 1 : color_to_light(color_channel(material->color, channel))));
    json_array_append_new(factor, json_real(color_channel(material->color, 3) / 255.0));
    return json_pack("{sf sf so}", "metallicFactor", material->metalness, "roughnessFactor",
                     material->roughness, "baseColorFactor", factor);
}

static bool share_material(const ScenePart *one, const ScenePart *other) {
    const char *name = one->material.name;
    return name && other->material.name && strcmp(name, other->material.name) == 0 &&
           one->material.texture.pixels == other->material.texture.pixels && is_white(one) == is_white(other);
}

json_int_t gltf_add_material(Gltf *gltf, const GltfMaterials *materials, size_t index) {
    const ScenePart *parts = materials->scene->parts, *part = &parts[index];
    const Material *material = &part->material;
    for (size_t earlier = 0; earlier < index; earlier++)
        if (share_material(&parts[earlier], part))
            return materials->looks[earlier].material;
    json_t *surface = describe_surface(part);
    if (material->texture.pixels)
        refer_to_textures(gltf, materials, index, surface);
    refer_to_file(gltf, surface, "baseColorTexture", material->color_file);
    refer_to_file(gltf, surface, "metallicRoughnessTexture", material->roughness_file);
    bool has_holes = material->alpha_use == ALPHA_CUTOUT;
    const char *mode = has_holes ? "MASK" : color_channel(material->color, 3) < UINT8_MAX ? "BLEND" : NULL;
    json_t *normals =
        material->normal_map.pixels
            ? json_pack("{sI}", "index",
                        add_texture(gltf, material, materials->looks[index].normals, "image/jpeg"))
            : NULL;
    materials->looks[index].material =
        gltf_add(gltf, "materials",
                 json_pack("{ss so so* ss* so*}", "name", material->name ? material->name : part->name,
                           "pbrMetallicRoughness", surface, "normalTexture", normals, "alphaMode", mode,
                           "doubleSided", has_holes && !part->is_closed ? json_true() : NULL));
    return materials->looks[index].material;
}

// The meshes of the 3D tiles. Street tiles all wear the same textures, so those are files of their own, which
// are drawn, encoded and fetched once.
#include "api/formats/image/jpeg_write.h"
#include "api/formats/mesh/gltf_material.h"
#include "api/types/road/tiles/tileset.h"
#include "engine/road/tileset/tile.h"

#define PATH_SIZE 64

// It is relative to a tile's own, as glTF advises. The text is in the arena.
static const char *texture_url(const WriteCall *call, const char *folder, MaterialKind kind,
                               const char *extension) {
    const char *token = call->links->token;
    size_t size = PATH_SIZE + strlen(token);
    char *url = CONTEXT_NEW_HOST(call->context, char, size);
    if (url)
        snprintf(url, size, "../../%s/%d.%s%s%s", folder, (int)kind, extension, *token ? "?token=" : "",
                 token);
    return url;
}

static MaterialFiles files_of(const WriteCall *call, MaterialKind kind) {
    AlphaUse alpha_use = material_of_kind(kind).alpha_use;
    return (MaterialFiles){texture_url(call, "colors", kind, alpha_use == ALPHA_CUTOUT ? "png" : "jpg"),
                           alpha_use == ALPHA_ROUGHNESS ? texture_url(call, "roughness", kind, "jpg") : NULL};
}

const void *tileset_content_load(const WriteCall *call) {
    TileKey key;
    TileSketch *sketch =
        tileset_find_tile(call, &key) ? CONTEXT_NEW_HOST(call->context, TileSketch, 1) : NULL;
    if (sketch)
        *sketch = tile_sketch(call->context, call->atlas, key);
    return sketch;
}

Scene tileset_content_scene(const WriteCall *call) {
    const TileSketch *sketch = call->loaded;
    MaterialFiles files[MATERIAL_COUNT];
    for (MaterialKind kind = 0; kind < MATERIAL_COUNT; kind++)
        files[kind] = files_of(call, kind);
    Scene scene = tile_scene(call->context, sketch, files);
    Earth earth = tileset_earth(call);
    earth_bend(call->context, &earth, tile_extent(sketch->city, sketch->key), &scene);
    return scene;
}

static TileCost cost_of(const Result *result, const TilesetOptions *options) {
    City city = city_of(result);
    TileKey key = tileset_key(options);
    return tile_exists(&city, key) ? tile_cost(&city, key) : (TileCost){0};
}

size_t tileset_content_memory(const Result *result, const void *options) {
    TileCost cost = cost_of(result, options);
    return cost.memory + mesh_write_memory(cost.triangles, &((const TilesetOptions *)options)->file);
}

double tileset_content_cpu_ms(const Result *result, const void *options) {
    return cost_of(result, options).cpu_ms;
}

// Fails the context, and gives no pixels, unless the material has a texture and `is_kept_so`.
static Texture draw_texture(const WriteCall *call, bool (*is_kept_so)(AlphaUse alpha_use)) {
    MaterialKind kind = (MaterialKind)((const TilesetOptions *)call->options)->material;
    Material material = material_of_kind(kind);
    if (!material.is_pattern || !is_kept_so(material.alpha_use)) {
        context_fail(call->context, STATUS_INVALID, "the material %s has no such texture", material.name);
        return (Texture){0};
    }
    return materials_get(call->context, &(Materials){city_of(call->result).seed}, kind).texture;
}

static bool has_holes(AlphaUse alpha_use) {
    return alpha_use == ALPHA_CUTOUT;
}

static bool is_solid(AlphaUse alpha_use) {
    return alpha_use != ALPHA_CUTOUT;
}

static bool has_roughness(AlphaUse alpha_use) {
    return alpha_use == ALPHA_ROUGHNESS;
}

static void write_texture(const WriteCall *call, Texture texture, RasterWriter *write) {
    if (context_ok(call->context))
        write(call->sink, &(Picture){texture.width, texture.height, texture.pixels});
}

void tileset_write_colors(const WriteCall *call) {
    write_texture(call, draw_texture(call, is_solid), jpeg_write_picture);
}

void tileset_write_cutout(const WriteCall *call) {
    write_texture(call, draw_texture(call, has_holes), png_write_picture);
}

void tileset_write_roughness(const WriteCall *call) {
    Texture texture = draw_texture(call, has_roughness);
    uint8_t *pixels =
        CONTEXT_NEW_HOST(call->context, uint8_t, ((size_t)texture.width + 1) * ((size_t)texture.height + 1));
    if (!context_ok(call->context))
        return;
    Picture grey = gltf_roughness_picture(&texture, pixels);
    jpeg_write_picture(call->sink, &grey);
}

// A city as 3D Tiles: the documents that list its tiles, their content, and the textures that those share.
#pragma once

#include "api/types/road/tiles/grid.h"
#include "api/types/tiles.h"
#include "engine/road/tileset/earth.h"
#include "engine/road/tileset/tree.h"

// Cesium passes a document's query on to all that it names, so every file takes the same options.
typedef struct {
    int64_t z, x, y;  // of a tile
    int64_t material; // of a texture
    bool flat;
    MeshFileOptions file;
} TilesetOptions;

extern const Param tileset_options[], tileset_tile_options[], tileset_texture_options[];

static inline const City *tileset_city(const WriteCall *call) {
    return &((const CityAtlas *)call->atlas)->city;
}

static inline TileKey tileset_key(const TilesetOptions *options) {
    return (TileKey){(int)options->z, (uint32_t)options->x, (uint32_t)options->y};
}

Earth tileset_earth(const WriteCall *call);

// Fails the context if the options name a tile that the city lacks.
bool tileset_find_tile(const WriteCall *call, TileKey *key);

void tileset_write_root(const WriteCall *call);
void tileset_write_branch(const WriteCall *call);

const void *tileset_content_load(const WriteCall *call);
Scene tileset_content_scene(const WriteCall *call);
size_t tileset_content_memory(const Result *result, const void *options);
double tileset_content_cpu_ms(const Result *result, const void *options);

void tileset_write_colors(const WriteCall *call);
void tileset_write_cutout(const WriteCall *call);
void tileset_write_roughness(const WriteCall *call);

// clang-format off
#define CITY_3D_TILE_FILES \
    {"tileset.json", "tileset", \
     {"json", "application/json", "The city as 3D Tiles 1.1, from its terrain down to detail=streets.", true, \
      FORMAT_OPTIONS(tileset_options, TilesetOptions), .write = tileset_write_root, .make_atlas = city_tiles_atlas}}, \
    {"3d/{z}/{x}/{y}.json", NULL, \
     {"json", "application/json", "The part of the tileset that begins at one tile.", true, \
      FORMAT_OPTIONS(tileset_tile_options, TilesetOptions), .write = tileset_write_branch, .make_atlas = city_tiles_atlas}, \
     .names_urls = true}, \
    {"3d/{z}/{x}/{y}.glb", NULL, \
     {"glb", "model/gltf-binary", "The content of one 3D tile.", false, \
      FORMAT_OPTIONS(tileset_tile_options, TilesetOptions), .make_atlas = city_tiles_atlas, \
      .load = tileset_content_load, .scene = tileset_content_scene, \
      .memory = tileset_content_memory, .cpu_ms = tileset_content_cpu_ms, .mesh_writer = glb_write_tile, \
      .file_options_at = offsetof(TilesetOptions, file)}, .names_urls = true}, \
    {"3d/colors/{material}.jpg", NULL, \
     {"jpg", "image/jpeg", "A texture that the 3D tiles share.", false, \
      FORMAT_OPTIONS(tileset_texture_options, TilesetOptions), .write = tileset_write_colors}}, \
    {"3d/colors/{material}.png", NULL, \
     {"png", "image/png", "The same for a texture with holes.", false, \
      FORMAT_OPTIONS(tileset_texture_options, TilesetOptions), .write = tileset_write_cutout}}, \
    {"3d/roughness/{material}.jpg", NULL, \
     {"jpg", "image/jpeg", "A roughness map that the 3D tiles share.", false, \
      FORMAT_OPTIONS(tileset_texture_options, TilesetOptions), .write = tileset_write_roughness}},
// clang-format on

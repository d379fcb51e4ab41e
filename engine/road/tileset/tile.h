// The content of any 3D tile, in the world's own metres. The city that these functions take is in host
// memory.
#pragma once

#include "engine/road/street_model/materials.h"
#include "engine/road/tileset/sketch.h"

// `files` is as in Materials.
Scene tile_scene(Context *context, const TileSketch *sketch, const MaterialFiles *files);

typedef struct {
    double triangles, cpu_ms;
    size_t memory;
} TileCost;

// With that of its sketch.
TileCost tile_cost(const City *city, TileKey key);

// Gathers what a 3D tile is made from. This is work for the CPU, which is done before a GPU is given the
// rest.
#pragma once

#include "engine/road/tileset/tree.h"

// All of it is in host memory.
typedef struct {
    const City *city; // the whole
    TileKey key;
    PlotLists plots;
    City near;    // from city_sketch; a large tile's has no buildings, and a larger one's only highways
    double floor; // the height that its skirt hangs down to
} TileSketch;

// It holds all that the tile shows, and up to SURVEYED_TILE_SIDE all that the tiles within it do. The context
// is on the CPU.
TileSketch tile_sketch(Context *context, const CityAtlas *atlas, TileKey key);

size_t tile_sketch_memory(const City *city, TileKey key);

// Whether a tile of that side shows buildings one by one.
bool tile_has_buildings(double side);

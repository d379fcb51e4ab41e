// A city as a street map.
#pragma once

#include "engine/drawing.h"
#include "engine/road/city.h"

// From the bottom up.
typedef enum {
    LAYER_TERRAIN,
    LAYER_BLOCKS,
    LAYER_BLOCKADES,
    LAYER_POPULATION,
    LAYER_WATER,
    LAYER_LOTS,
    LAYER_BUILDINGS,
    LAYER_CELLS,
    LAYER_STREETS,
    LAYER_HIGHWAYS,
    LAYER_FILAMENTS,
    LAYER_SPAWN_POINTS,
    LAYER_LABELS,
    LAYER_ROADS, // the streets and the highways
    LAYER_USUAL, // all that makes a plain street map
} MapLayer;

typedef struct {
    const City *city;
    unsigned layers; // a bit for each
} CityMap;

// A Drawing's `emit`, for a CityMap.
void city_map_emit(Context *context, const void *model, const Viewport *viewport, const DrawingSink *sink);

// What it takes from the arena, unless the user's maps are noise.
size_t city_map_memory(const City *city, int width, int height);

// labels.c: street names, the cells' numbers if `numbers_cells`, and a scale bar.
void city_emit_labels(Context *context, const City *city, const Viewport *viewport, bool numbers_cells,
                      const DrawingSink *sink);

// A city as a street map.
#pragma once

#include "engine/road/map/areas.h"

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
    LAYER_LABELS, // a scale bar, and the names of places and roads
    LAYER_ROADS,  // the streets and the highways
    LAYER_USUAL,  // all that makes a plain street map
    LAYER_LAND,   // fields and built-up areas
    LAYER_PLACES,
    LAYER_ROAD_NAMES,
} MapLayer;

typedef struct {
    const City *city; // in host memory
    unsigned layers;  // a bit for each
    Viewport viewport;
} CityMap;

// The drawing's arrays stay in the arena.
Drawing city_map_draw(Context *context, const CityMap *map);

// The most that city_map_draw and the painting of its labels take from the arena, on the CPU.
size_t city_map_memory(const CityMap *map);

// What a vector format takes beside that, to trace the outlines of the land. A user's map that is pure noise
// has more outlines, and can take more.
size_t city_map_tracing_memory(const CityMap *map);

// Roughly the time that drawing and painting a map take on one core.
double city_map_cpu_ms(const CityMap *map);

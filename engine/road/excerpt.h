// What a city has near a window, as a small city of its own. It is found by the order of the stored arrays,
// so its cost follows the window and not the whole.
#pragma once

#include "engine/road/city.h"
#include "kernels/city_model/extent.h"

typedef struct {
    // In the back end's memory: the graph, `next`, the blocks, lots, buildings, spawn points and maps. Each
    // list keeps its order, but is numbered anew. The maps may be read only near what the excerpt holds.
    City city;
    const uint32_t *building_ids; // each building's index in the whole city; NULL if they are the same
    Extent reach;                 // holds its edges, and what it was asked for
} CityExcerpt;

static inline Extent city_extent(const City *city) {
    return (Extent){{0, 0}, {city->width, city->height}};
}

// Holds at least the edges and blocks that touch `extent`, all other edges at their nodes, and the lots and
// buildings whose first corner lies in it. `city` is in host memory.
CityExcerpt city_excerpt(Context *context, const City *city, Extent extent);

// A lighter excerpt, in host memory, for those who draw things and do not follow them: its edges and blocks
// share no nodes, and it has no `next`, lots or owners.
typedef struct {
    City city;
    const uint32_t *building_ids;
} CitySketch;

enum {
    SKETCH_HIGHWAYS = 1 << 0,
    SKETCH_ROADS = 1 << 1, // highways and all others
    SKETCH_BLOCKS = 1 << 2,
    SKETCH_BUILDINGS = 1 << 3,
};

// Holds the wanted edges and blocks that touch `extent`, and the buildings whose first corner lies in it.
CitySketch city_sketch(Context *context, const City *city, Extent extent, unsigned wanted);

// A city's maps in the back end's memory. They may be read only near `extent`.
Ground city_excerpt_ground(Context *context, const City *city, Extent extent);

// The share of the city's edges that such an excerpt has: about, and seldom too little.
double city_excerpt_share(const City *city, Extent extent);

// What each takes from the arena.
size_t city_excerpt_memory(const City *city, Extent extent);
size_t city_sketch_memory(const City *city, Extent extent, unsigned wanted);

// What a city has near a window, as a small city of its own. Its cost follows the window and not the whole.
#pragma once

#include "engine/road/search.h"

typedef struct {
    // In the back end's memory: the graph, `next`, the blocks, buildings, spawn points and maps. Each list
    // keeps its order, but is numbered anew. The maps may be read only near what the excerpt holds.
    City city;
    const uint32_t *building_ids; // each building's index in the whole city; NULL if they are the same
    Extent reach;                 // holds its edges, and what it was asked for
} CityExcerpt;

// Holds at least the edges and blocks that touch `extent`, all other edges at their nodes, and the buildings
// whose first corner lies in it. `city` is in host memory. `plots` cover the extent, or are NULL.
CityExcerpt city_excerpt(Context *context, const City *city, Extent extent, const PlotLists *plots);

// A lighter excerpt, in host memory, for those who draw things and do not follow them: its edges and blocks
// share no nodes, and it has no `next`. It holds the plots, and the roads or only the highways that touch
// `extent`.
City city_sketch(Context *context, const City *city, Extent extent, const PlotLists *plots, bool has_streets);

// A city's maps in the back end's memory. They may be read only near `extent`.
Ground city_excerpt_ground(Context *context, const City *city, Extent extent);

// What each takes from the arena.
size_t city_excerpt_memory(const City *city, Extent extent);
size_t city_sketch_memory(const City *city, Extent extent, bool has_blocks, bool has_buildings);

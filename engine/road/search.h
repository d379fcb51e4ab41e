// Finds what a city in host memory has near an extent, with no index but the order of its arrays.
#pragma once

#include "engine/road/city.h"
#include "engine/road/id_list.h"

// The edges that touch the extent, or only the highways among them.
IdList city_find_edges(Context *context, const City *city, Extent extent, bool with_streets);

// At least the edges that touch the extent, and all others at their nodes.
IdList city_find_edges_around(Context *context, const City *city, Extent extent);

// The share of the city's edges that the latter finds: about, and seldom too little.
double city_share_around(const City *city, Extent extent);

// The blocks that touch some extent, and the buildings whose first corner lies in it.
typedef struct {
    IdList blocks, buildings;
} PlotLists;

PlotLists city_find_plots(Context *context, const City *city, Extent extent);

// What a search takes from the arena, beside its lists.
size_t city_search_memory(const City *city);

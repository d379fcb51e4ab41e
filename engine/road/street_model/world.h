// Lays out the roads and grades the ground of a window of a city. The city that these functions take is in
// host memory.
#pragma once

#include "engine/road/excerpt.h"
#include "kernels/street_model/world.h"

#define STREET_MAX_AREA 4e8 // square metres of a window, whose lattice then has 25 million corners

// All but the relief, so the window may be of any size. That is enough for ground_graded and world_road_gap.
StreetWorld street_world_roads(Context *context, const City *city, Extent window);

// Fails the context, naming the limit, if the window is larger than STREET_MAX_AREA.
StreetWorld street_world(Context *context, const City *city, Extent window);

// The same with plots that were found beforehand, at least as far as `street_world_reach`.
StreetWorld street_world_of_plots(Context *context, const City *city, Extent window, const PlotLists *plots);
Extent street_world_reach(Extent window);

// What each of them takes from the arena.
size_t street_world_roads_memory(const City *city, Extent window);
size_t street_world_memory(const City *city, Extent window);

// The share of the city's roads and buildings that the world has.
double street_world_share(const City *city, Extent window);

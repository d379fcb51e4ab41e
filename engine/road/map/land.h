// The layers of a street map that are traced from the ground's maps.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

// Contour lines, shades of the population, the water or the blockades. The city is in host memory.
Layer city_land_layer(Context *context, const City *city, MapKind kind, const Viewport *viewport);

Layer city_built_up_layer(Context *context, const City *city, const Viewport *viewport);

// Shades the hills, from the layer of the contour lines.
Layer city_relief_layer(Context *context, const City *city, const Layer *terrain, double pixel);

// How many floats each of those layers takes from the arena.
size_t city_land_samples(const City *city, MapKind kind, const Viewport *viewport);

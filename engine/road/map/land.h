// The layers of a street map that come from the maps of the ground.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

// Contour lines for the elevation, shades for the population, or the area of the water or the blockades.
// The city is in host memory.
Layer city_land_layer(Context *context, const City *city, MapKind kind, const Viewport *viewport);

// How many floats that leaves in the arena.
size_t city_land_samples(const City *city, MapKind kind, const Viewport *viewport);

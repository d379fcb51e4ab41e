// A city's water and land as polygons, traced from its maps. Together they cover the world, apart from
// slivers where three meet, and they never overlap. The context is on the CPU, and the arrays are in its
// arena.
#pragma once

#include "engine/road/city.h"
#include "kernels/draw/shapes.h"

// Each shape is an outline, counter-clockwise, and its holes, clockwise.
Shapes city_trace_water(Context *context, const City *city);

// The same for the dry land. Its tags are USE_FOREST for the blockades, USE_RESIDENTIAL for what is built up
// and USE_FARMLAND for the rest.
Shapes city_trace_land(Context *context, const City *city);

// What both take, unless a map is mostly noise.
size_t city_tracing_memory(const City *city);

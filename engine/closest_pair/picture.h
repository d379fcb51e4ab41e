// A closest pair's result as a drawing.
#pragma once

#include "engine/points/plot.h"
#include "engine/result.h"

// The plot's points with the pair ringed, and an inset that magnifies it.
Drawing closest_pair_draw(Context *context, const Plot *plot, const Result *result);

// What that takes from the arena at most, beside what the plot does.
size_t closest_pair_draw_memory(size_t points);

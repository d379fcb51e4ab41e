// A hull's result as a drawing.
#pragma once

#include "engine/hull/hull.h"
#include "engine/points/plot.h"

// The plot's points and the outline of a hull that is in the plane, or is a point or a line. The vertices are
// in order round the hull, and the rectangle has a count of 0 for none. Both are in host memory.
Drawing hull_draw(Context *context, const Plot *plot, const Points *vertices, const Points *rectangle);

// What that takes from the arena at most, on the CPU, beside what the plot does.
size_t hull_draw_memory(size_t vertices);

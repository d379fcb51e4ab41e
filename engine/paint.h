// The 2D rasteriser: an anti-aliased picture of any drawing.
#pragma once

#include "engine/drawing.h"

// The context is on the CPU. Leaves only the pixels in the arena.
Picture paint_drawing(Context *context, const Drawing *drawing);

// What paint_drawing takes from the arena at most, apart from what the drawing itself does.
size_t paint_memory(int width, int height);

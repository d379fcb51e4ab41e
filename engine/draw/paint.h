// The 2D rasteriser: an anti-aliased picture of any drawing.
#pragma once

#include "engine/draw/drawing.h"

// Leaves only the pixels in the arena, in the back end's memory.
Picture paint_drawing(Context *context, const Drawing *drawing);

// What paint_drawing takes from the arena at most, apart from a PlacedGlyph for each character of a layer.
size_t paint_memory(int width, int height);

// Roughly its time on one core, for a drawing with few shapes.
double paint_cpu_ms(int width, int height);

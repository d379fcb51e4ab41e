// The regions in their mean colours, as a picture or a drawing. Contexts are on the CPU.
#pragma once

#include "engine/drawing.h"
#include "engine/segment/regions.h"

typedef enum {
    STRETCH_AUTO,
    STRETCH_NONE,
    STRETCH_PERCENTILE,
} Stretch;

typedef struct {
    const Regions *regions;
    const Color *colors; // for each region
    Color border;        // 0 for none
} Mosaic;

// A colour for each region, in the arena. `bands` are shown as red, green and blue. Without a stretch
// the samples of `range` are black and white, unless the image has a white of its own.
Color *mosaic_colors(Context *context, const Regions *regions, const size_t bands[3], Stretch stretch,
                     const double range[2]);
size_t mosaic_colors_memory(const Regions *regions);

Picture mosaic_paint(Context *context, const Mosaic *mosaic, const Viewport *viewport);
Drawing mosaic_drawing(const Mosaic *mosaic, Viewport viewport);

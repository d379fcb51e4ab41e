// The regions in their mean colours, as a picture or a drawing.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/image/image.h"
#include "engine/segment/regions.h"

typedef enum {
    STRETCH_AUTO,
    STRETCH_NONE,
    STRETCH_PERCENTILE,
} ContrastStretch;

typedef struct {
    Regions regions;       // in host memory
    size_t bands[3];       // those shown as red, green and blue
    double ranges[3][2];   // the means that each of these shows as none and as full
    Color border;          // 0 for none
    const Color *original; // in host memory, for each pixel; NULL to show the regions' means
} Mosaic;

// Sets the ranges, on the CPU. Without a stretch they are `range`, unless the image has a white of its own.
void mosaic_find_ranges(Context *context, Mosaic *mosaic, ContrastStretch stretch, const double range[2]);

// Makes a picture show the image that was segmented, by the same bands and ranges as the means. On the CPU.
void mosaic_show_original(Context *context, Mosaic *mosaic, const Image *image);

// Leaves the pixels in the back end's memory.
Picture mosaic_paint(Context *context, const Mosaic *mosaic, const Viewport *viewport);
size_t mosaic_paint_memory(const Regions *regions, const Viewport *viewport);
double mosaic_paint_cpu_ms(const Viewport *viewport);

// For a vector format, so the context is on the CPU. `tolerance` is that of outline.h.
Drawing mosaic_draw(Context *context, const Mosaic *mosaic, const Viewport *viewport, double tolerance);
size_t mosaic_draw_memory(const Regions *regions, double tolerance);

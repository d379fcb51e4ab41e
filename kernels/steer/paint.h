// Paints brush strokes on a map. Each thread takes one row through all the dabs in order, so a later stroke
// covers an earlier one on any number of threads.
#pragma once

#include "kernels/road/given.h"
#include "kernels/road/ground.h"

typedef struct {
    Raster base, target; // each pixel of the base is a whole number of the target's
    uint8_t *pixels;     // of the target
    bool is_smooth;      // or else each pixel has the value of the one that it lies in
} RefineArgs;

typedef enum {
    BRUSH_FLAT,     // sets the pixels whose centres it covers
    BRUSH_CAUTIOUS, // makes solid all the pixels that it touches, and erases only those that it covers
    BRUSH_RAMP,     // leaves an edge as in kernels/land/ramp.h, which pictures draw smoothly
    BRUSH_CLEARING, // erases a ramp wherever the stroke puts people
    BRUSH_AREA,     // whitens all within `spread` of a stroke, whatever it paints
} Brush;

typedef struct {
    Raster target;
    uint8_t *pixels; // of the target
    const Dab *dabs;
    uint32_t dab_count;
    MapKind map; // whose dabs are painted
    Brush brush;
    float spread; // metres that are added to each radius
} PaintArgs;

KERNEL_DECLARE(steer_refine, RefineArgs);         // for each pixel, like the next
KERNEL_DECLARE(steer_keep_new_solid, RefineArgs); // whitens what is solid in `target` and not in `base`
KERNEL_DECLARE(steer_paint, PaintArgs);           // for each row

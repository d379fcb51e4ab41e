// A flat drawing: layers of shapes, whose arrays are in the back end's memory.
#pragma once

#include "engine/draw/lettering.h"
#include "engine/image/picture.h"
#include "kernels/draw/canvas.h"
#include "kernels/draw/contours.h"
#include "kernels/draw/shapes.h"

#define DRAWING_MAX_LAYERS 96

// Lengths are in the drawing's own units. A colour with no alpha is not painted.
typedef struct {
    const char *name; // layers that follow each other under one name are one group of a vector file
    Color fill;       // of areas, dots and text
    Color stroke;     // of lines, the outlines of areas and dots, and the halo of text
    double width;     // of the stroke
    double size;      // a dot's radius, or the height of text
} LayerStyle;

typedef enum {
    // Rings, filled by the even-odd rule. Areas of one colour are painted together and so meet without seams.
    // They must not overlap, and those that touch must go round the same way.
    SHAPE_AREA,
    SHAPE_LINE, // with round ends and joins
    SHAPE_DOT,  // a ring of one corner
    SHAPE_CONTOUR,
    SHAPE_SQUARE,
    SHAPE_TEXT,
} ShapeKind;

typedef struct {
    LayerStyle style;
    ShapeKind kind;
    union {
        Shapes shapes; // areas, lines or dots
        Contours contours;
        SquareGrid squares;
        Labels labels;
    };
    // Fills that the areas take in turn, in place of the style's. They are in host memory, and may be NULL.
    const Color *palette;
    uint32_t palette_size;
} Layer;

typedef struct {
    Viewport viewport;
    int layer_count;
    Layer layers[DRAWING_MAX_LAYERS]; // from the bottom up
} Drawing;

// Centres a box in a picture. A side given as 0 follows from the other and the box's shape, and if both
// are 0 the longer is `usual_side`.
Viewport viewport_fit(const double low[2], const double high[2], int width, int height, int usual_side);

void drawing_add(Drawing *drawing, Layer layer);

// Adds a layer of one area, of one line, or of dots. `points` has x and y, in the back end's memory.
void drawing_add_points(Drawing *drawing, LayerStyle style, ShapeKind kind, const double *points,
                        size_t count);

// The same for a few points in host memory, which it copies.
void drawing_copy_points(Context *context, Drawing *drawing, LayerStyle style, ShapeKind kind,
                         const double *points, size_t count);

// A copy in the back end's memory of a few bytes that need not outlast the call.
const void *drawing_copy(Context *context, const void *host, size_t bytes);

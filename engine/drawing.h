// A flat drawing in layers, made on demand so that a writer needs little memory.
#pragma once

#include "engine/picture.h"

// Lengths are in the drawing's own units. A colour with no alpha is not painted.
typedef struct {
    const char *name;
    Color fill;   // of areas, dots and text
    Color stroke; // of lines, the outlines of areas and dots, and the halo of text
    double width; // of the stroke
    double size;  // a dot's radius, or the height of text
} Layer;

typedef enum {
    SHAPE_AREA, // rings, filled by the even-odd rule
    SHAPE_LINE, // with round ends and joins
    SHAPE_DOTS,
    SHAPE_TEXT, // ASCII, centred on the first point and reading toward the second
} ShapeKind;

// Its arrays last only for the call that hands it over.
typedef struct {
    ShapeKind kind;
    const double *points; // x and y
    size_t count;
    const uint32_t *ring_sizes; // they add up to `count`; NULL for an area of one ring
    size_t ring_count;
    Color fill; // of an area, in place of the layer's; 0 for the layer's
    const char *text;
} Shape;

typedef struct {
    void (*begin_layer)(void *state, const Layer *layer);
    void (*take)(void *state, const Shape *shape);
    void *state;
} DrawingSink;

// What part of the plane a picture shows. Pixels are square.
typedef struct {
    int width, height;
    double left, top; // the corner of the first pixel
    double pixel;     // its side
    bool y_down;      // as in an image; otherwise y is up, as on a map
    Color background;
} Viewport;

typedef struct {
    // Hands over the layers from the bottom up, and stops once the context has failed.
    void (*emit)(Context *context, const void *model, const Viewport *viewport, const DrawingSink *sink);
    const void *model;
    Viewport viewport;
} Drawing;

// Centres a box in a picture. A side given as 0 follows from the other and the box's shape, and if both
// are 0 the longer is `usual_side`.
Viewport viewport_fit(const double low[2], const double high[2], int width, int height, int usual_side);

// Whether any of the points' bounding box, widened by `margin`, is in view.
bool viewport_shows(const Viewport *viewport, const double *points, size_t count, double margin);

static inline void viewport_to_pixels(const Viewport *viewport, const double *point, double *x, double *y) {
    *x = (point[0] - viewport->left) / viewport->pixel;
    *y = (viewport->y_down ? point[1] - viewport->top : viewport->top - point[1]) / viewport->pixel;
}

static inline void drawing_layer(const DrawingSink *sink, Layer layer) {
    sink->begin_layer(sink->state, &layer);
}

static inline void drawing_shape(const DrawingSink *sink, ShapeKind kind, const double *points,
                                 size_t count) {
    sink->take(sink->state, &(Shape){.kind = kind, .points = points, .count = count});
}

static inline size_t shape_ring_count(const Shape *shape) {
    return shape->ring_sizes ? shape->ring_count : 1;
}

static inline size_t shape_ring_size(const Shape *shape, size_t ring) {
    return shape->ring_sizes ? shape->ring_sizes[ring] : shape->count;
}

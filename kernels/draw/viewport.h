// What part of the plane a picture shows.
#pragma once

#include "kernels/math/color.h"

// Pixels are square.
typedef struct {
    int width, height;
    double left, top; // the corner of the first pixel
    double pixel;     // its side
    bool y_down;      // as in an image; otherwise y is up, as on a map
    Color background;
} Viewport;

// In pixels from the picture's top left corner.
typedef struct {
    double x, y;
} PixelPoint;

KERNEL_FN PixelPoint viewport_to_pixels(const Viewport *viewport, const double *point) {
    double down = viewport->y_down ? point[1] - viewport->top : viewport->top - point[1];
    PixelPoint place = {(point[0] - viewport->left) / viewport->pixel, down / viewport->pixel};
    return place;
}

// Areas, lines or dots as arrays. The layout is loose enough to describe the arrays of a stored result as
// they are, so most shapes are never copied: a shape has rings, a ring has corners, and a corner is at a
// point.
#pragma once

#include "kernels/draw/viewport.h"
#include "kernels/math/math.h"

// The arrays are in the back end's memory.
typedef struct {
    uint32_t count;
    const double *points;          // x and y
    bool has_heights;              // whether a third number follows those, which is ignored
    const uint32_t *corner_points; // NULL if corner i is at point i
    const uint32_t *ring_starts;   // each ring's first corner, and one more; NULL if all have `ring_size`
    uint32_t ring_size;
    const uint32_t *shape_starts; // each shape's first ring, and one more; NULL if each has one ring
    const uint8_t *tags;          // unless NULL, a shape is left out if its tag under `tag_mask` is not `tag`
    uint8_t tag_mask, tag;
} Shapes;

typedef struct {
    double left, top, right, bottom;
} PixelBox;

KERNEL_FN bool shape_is_chosen(const Shapes *shapes, uint32_t shape) {
    return !shapes->tags || (shapes->tags[shape] & shapes->tag_mask) == shapes->tag;
}

KERNEL_FN uint32_t shape_first_ring(const Shapes *shapes, uint32_t shape) {
    return shapes->shape_starts ? shapes->shape_starts[shape] : shape;
}

KERNEL_FN uint32_t shape_ring_start(const Shapes *shapes, uint32_t ring) {
    return shapes->ring_starts ? shapes->ring_starts[ring] : ring * shapes->ring_size;
}

KERNEL_FN uint32_t shape_first_corner(const Shapes *shapes, uint32_t shape) {
    return shape_ring_start(shapes, shape_first_ring(shapes, shape));
}

KERNEL_FN const double *shape_corner(const Shapes *shapes, uint32_t corner) {
    size_t point = shapes->corner_points ? shapes->corner_points[corner] : corner;
    return shapes->points + point * (shapes->has_heights ? 3 : 2);
}

// The shape has at least one corner.
KERNEL_FN PixelBox shape_box(const Shapes *shapes, uint32_t shape, const Viewport *viewport) {
    uint32_t corner = shape_first_corner(shapes, shape), end = shape_first_corner(shapes, shape + 1);
    const double *point = shape_corner(shapes, corner);
    double low[] = {point[0], point[1]}, high[] = {point[0], point[1]};
    while (++corner < end) {
        point = shape_corner(shapes, corner);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = MIN(low[axis], point[axis]);
            high[axis] = MAX(high[axis], point[axis]);
        }
    }
    PixelPoint from = viewport_to_pixels(viewport, low), to = viewport_to_pixels(viewport, high);
    PixelBox box = {from.x, MIN(from.y, to.y), to.x, MAX(from.y, to.y)};
    return box;
}

// Whether any of the box, widened by `margin` pixels, is in the picture.
KERNEL_FN bool viewport_shows(const Viewport *viewport, PixelBox box, double margin) {
    return box.right >= -margin && box.left <= viewport->width + margin && box.bottom >= -margin &&
           box.top <= viewport->height + margin;
}

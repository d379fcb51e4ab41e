#include "engine/draw/drawing.h"

#include <assert.h>

static int picture_side(double pixels) {
    return math_round(CLAMP(pixels, 1.0, (double)PICTURE_MAX_SIDE));
}

Viewport viewport_fit(const double low[2], const double high[2], int width, int height, int usual_side) {
    double across = high[0] - low[0], up = high[1] - low[1];
    if (width == 0 && height == 0) {
        width = across >= up ? usual_side : 0;
        height = across >= up ? 0 : usual_side;
    }
    if (width == 0)
        width = picture_side(height * (across / up));
    if (height == 0)
        height = picture_side(width * (up / across));
    double pixel = MAX(across / width, up / height);
    return (Viewport){.width = width,
                      .height = height,
                      .left = low[0] + (across - pixel * width) / 2,
                      .top = high[1] - (up - pixel * height) / 2,
                      .pixel = pixel};
}

void drawing_add(Drawing *drawing, Layer layer) {
    assert(drawing->layer_count < DRAWING_MAX_LAYERS);
    drawing->layers[drawing->layer_count++] = layer;
}

void drawing_add_points(Drawing *drawing, LayerStyle style, ShapeKind kind, const double *points,
                        size_t count) {
    Shapes shapes = {kind == SHAPE_DOT ? (uint32_t)count : count > 0, points,
                     .ring_size = kind == SHAPE_DOT ? 1 : (uint32_t)count};
    drawing_add(drawing, (Layer){style, kind, .shapes = shapes});
}

void drawing_copy_points(Context *context, Drawing *drawing, LayerStyle style, ShapeKind kind,
                         const double *points, size_t count) {
    drawing_add_points(drawing, style, kind, drawing_copy(context, points, 2 * count * sizeof *points),
                       count);
}

const void *drawing_copy(Context *context, const void *host, size_t bytes) {
    void *copy = context_alloc(context, bytes, 1);
    context_upload(context, copy, host, bytes);
    return copy;
}

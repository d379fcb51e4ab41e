#include "engine/drawing.h"

#include "kernels/math.h"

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

bool viewport_shows(const Viewport *viewport, const double *points, size_t count, double margin) {
    double extra = margin / viewport->pixel;
    unsigned beyond = 15; // the sides of the picture that every point so far is outside
    for (size_t i = 0; i < count && beyond; i++) {
        double x, y;
        viewport_to_pixels(viewport, points + 2 * i, &x, &y);
        beyond &= (x < -extra) | (x > viewport->width + extra) << 1 | (y < -extra) << 2 |
                  (y > viewport->height + extra) << 3;
    }
    return !beyond;
}

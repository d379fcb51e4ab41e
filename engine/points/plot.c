#include "engine/points/plot.h"

#define MARGIN 0.06     // of the longer side
#define LEAST_SHAPE 0.4 // a picture's shorter side over its longer, unless both are given

enum {
    MAX_DOTS = 30000,
    SHADES = 24,
};

void camera_aim(Camera *camera, Point3 from, Point3 to) {
    camera->origin = from;
    camera->unit = 1;
    camera->is_halved = false;
    for (int attempt = 0; attempt < 2; attempt++) {
        Point3 span = camera_offset(camera, to);
        double longest = MAX(fabs(span.x), MAX(fabs(span.y), fabs(span.z)));
        if (longest <= DBL_MAX) {
            camera->unit = longest > 0 ? longest : 1;
            return;
        }
        camera->is_halved = true;
    }
}

Point3 camera_offset(const Camera *camera, Point3 point) {
    double share = camera->is_halved ? 0.5 : 1;
    return (Point3){(point.x * share - camera->origin.x * share) / camera->unit,
                    (point.y * share - camera->origin.y * share) / camera->unit,
                    (point.z * share - camera->origin.z * share) / camera->unit};
}

static double dot(Point3 a, Point3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Point2 camera_place(const Camera *camera, Point3 point) {
    Point3 offset = camera_offset(camera, point);
    return (Point2){camera->centre.x + camera->zoom * dot(offset, camera->right),
                    camera->centre.y + camera->zoom * dot(offset, camera->down)};
}

static Camera camera_facing(const PlotView *view, int dimensions) {
    if (dimensions == 2)
        return (Camera){.right = {1, 0, 0}, .down = {0, -1, 0}, .zoom = 1};
    double turn_sine, turn_cosine, tilt_sine, tilt_cosine;
    math_sincos(view->azimuth * MATH_DEGREE, &turn_sine, &turn_cosine);
    math_sincos(view->elevation * MATH_DEGREE, &tilt_sine, &tilt_cosine);
    return (Camera){.right = {turn_cosine, 0, -turn_sine},
                    .down = {turn_sine * tilt_sine, -tilt_cosine, turn_cosine * tilt_sine},
                    .zoom = 1};
}

static void cover(const Camera *camera, const Points *points, double low[2], double high[2]) {
    for (uint32_t i = 0; points && i < points->count; i++) {
        Point2 place = camera_place(camera, point_at(points, i));
        if (!isfinite(place.x + place.y))
            continue;
        low[0] = MIN(low[0], place.x);
        low[1] = MIN(low[1], place.y);
        high[0] = MAX(high[0], place.x);
        high[1] = MAX(high[1], place.y);
    }
}

Plot plot_open(Context *context, const Points *points, const Points *also, const PlotView *view) {
    Plot plot = {.points = *points, .camera = camera_facing(view, points->dimensions), .cell = view->cell};
    PointBox box = points_box(context, points, 1);
    camera_aim(&plot.camera, box.low, box.high);
    double low[] = {INFINITY, INFINITY}, high[] = {-INFINITY, -INFINITY};
    cover(&plot.camera, points, low, high);
    cover(&plot.camera, also, low, high);

    double longer = MAX(MAX(high[0] - low[0], high[1] - low[1]), 1e-3), middle[2];
    for (int axis = 0; axis < 2; axis++) {
        double least = view->width && view->height ? 0 : LEAST_SHAPE * longer;
        double reach = MAX(high[axis] - low[axis], least) / 2 + MARGIN * longer;
        middle[axis] = (low[axis] + high[axis]) / 2;
        low[axis] = middle[axis] - reach;
        high[axis] = middle[axis] + reach;
    }
    Viewport fit = viewport_fit(low, high, view->width, view->height, PLOT_USUAL_SIDE);
    plot.camera.zoom = 1 / fit.pixel;
    plot.camera.centre =
        (Point2){fit.width / 2.0 - middle[0] / fit.pixel, fit.height / 2.0 - middle[1] / fit.pixel};
    plot.viewport = (Viewport){fit.width, fit.height, 0, 0, 1, true, view->background};
    plot.pen = MAX(MAX(fit.width, fit.height) / (double)PLOT_USUAL_SIDE, 0.5);
    return plot;
}

static void plot_dots(Context *context, const Plot *plot, const DrawingSink *sink) {
    Point2 *places = CONTEXT_NEW_HOST(context, Point2, plot->points.count);
    if (!places)
        return;
    for (uint32_t i = 0; i < plot->points.count; i++)
        places[i] = camera_place(&plot->camera, point_at(&plot->points, i));
    double radius = 14 / sqrt(sqrt(plot->points.count));
    drawing_layer(sink, (Layer){"points", PLOT_DOT, .size = plot->pen * CLAMP(radius, 1.0, 6.0)});
    drawing_shape(sink, SHAPE_DOTS, &places->x, plot->points.count);
    context_free(context, places);
}

// From a pale blue that a lone point still shows in, to a deep one.
static Color shade_color(int shade) {
    static const Color stops[] = {0xa9c6deff, 0x4a86b8ff, 0x10264dff};
    double along = 2.0 * (shade - 1) / SHADES;
    int stop = (int)along;
    Color color = 0;
    for (int channel = 0; channel < 4; channel++)
        color =
            color << 8 | (Color)math_round(math_mix(color_channel(stops[stop], channel),
                                                    color_channel(stops[stop + 1], channel), along - stop));
    return color;
}

// 0 for an empty cell, and otherwise by the square root, which keeps both outskirts and cores readable.
static int shade_of(uint32_t count, uint32_t fullest) {
    double share = (sqrt(count) - 1) / sqrt(fullest);
    return count ? 1 + (int)(SHADES * MIN(share, 0.999)) : 0;
}

static void plot_row(const Plot *plot, const uint32_t *counts, int columns, int row, uint32_t fullest,
                     const DrawingSink *sink) {
    for (int begin = 0, end = 0; begin < columns; begin = end) {
        int shade = shade_of(counts[begin], fullest);
        while (end < columns && shade_of(counts[end], fullest) == shade)
            end++;
        double cell = plot->cell, left = begin * cell, right = end * cell, top = row * cell;
        double corners[] = {left, top, right, top, right, top + cell, left, top + cell};
        if (shade)
            sink->take(sink->state, &(Shape){SHAPE_AREA, corners, 4, .fill = shade_color(shade)});
    }
}

static void plot_density(Context *context, const Plot *plot, const DrawingSink *sink) {
    int columns = plot->viewport.width / plot->cell + 1, rows = plot->viewport.height / plot->cell + 1;
    uint32_t *counts = CONTEXT_NEW_ZEROED(context, uint32_t, (size_t)columns * (size_t)rows), fullest = 0;
    if (!counts)
        return;
    for (uint32_t i = 0; i < plot->points.count; i++) {
        Point2 place = camera_place(&plot->camera, point_at(&plot->points, i));
        double column = place.x / plot->cell, row = place.y / plot->cell;
        uint32_t *count = counts + (size_t)CLAMP(row, 0.0, rows - 1.0) * (size_t)columns +
                          (size_t)CLAMP(column, 0.0, columns - 1.0);
        ++*count;
        fullest = MAX(fullest, *count);
    }
    drawing_layer(sink, (Layer){"density", .fill = PLOT_DOT});
    for (int row = 0; row < rows && context_ok(context); row++)
        plot_row(plot, counts + (size_t)row * (size_t)columns, columns, row, fullest, sink);
    context_free(context, counts);
}

void plot_points(Context *context, const Plot *plot, const DrawingSink *sink) {
    (plot->points.count <= MAX_DOTS ? plot_dots : plot_density)(context, plot, sink);
}

size_t plot_memory(const PlotView *view) {
    size_t side = (size_t)MAX(MAX(view->width, view->height), PLOT_USUAL_SIDE) * 3 / (size_t)view->cell;
    side = MIN(side, PICTURE_MAX_SIDE) + 1;
    return MAX_DOTS * sizeof(Point2) + side * side * sizeof(uint32_t);
}

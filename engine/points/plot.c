#include "engine/points/plot.h"

#include "kernels/points/earth.h"
#include "kernels/runtime/primitives.h"

#define MARGIN 0.06       // of the longer side
#define LEAST_SHAPE 0.4   // a picture's shorter side over its longer, unless both are given
#define LEAST_EXTENT 1e-3 // that is framed, in the camera's units; points may all be at one place
#define THINNEST_PEN 0.5  // pixels

// A dot's radius, in pens. It shrinks with the fourth root of their number, within these limits.
#define DOT_SCALE 14
#define SMALLEST_DOT 1.0
#define LARGEST_DOT 6.0

enum {
    MAX_DENSITY_GRIDS = 8,
};

static size_t runs_in(size_t count) {
    return (count + PLOT_RUN - 1) / PLOT_RUN;
}

static PointBox find_box(Context *context, const Plot *plot, bool is_placed) {
    uint64_t keys[BOX_KEYS];
    PlotBoundArgs args = {plot->points, plot->camera, is_placed,
                          CONTEXT_NEW_ZEROED(context, uint64_t, COUNT_OF(keys))};
    plot_bound(context, runs_in(plot->points.count), &args);
    context_download(context, keys, args.keys, sizeof keys);
    context_free(context, args.keys);
    return context_ok(context) ? box_of_keys(keys) : (PointBox){0};
}

static void cover(Point2 place, double low[2], double high[2]) {
    if (!isfinite(place.x + place.y))
        return;
    low[0] = MIN(low[0], place.x);
    low[1] = MIN(low[1], place.y);
    high[0] = MAX(high[0], place.x);
    high[1] = MAX(high[1], place.y);
}

// Aims the camera at the points, and finds the box of their places and of those of `also`.
static void frame_points(Context *context, Plot *plot, const Points *also, double low[2], double high[2]) {
    PointBox box = find_box(context, plot, false);
    camera_aim(&plot->camera, box.low, box.high);
    if (plot->points.dimensions == 2) { // the camera is square on, which saves a pass
        cover(camera_place(&plot->camera, box.low), low, high);
        cover(camera_place(&plot->camera, box.high), low, high);
    } else {
        box = find_box(context, plot, true);
        cover((Point2){box.low.x, box.low.y}, low, high);
        cover((Point2){box.high.x, box.high.y}, low, high);
    }
    for (uint32_t i = 0; also && i < also->count; i++)
        cover(camera_place(&plot->camera, point_at(also, i)), low, high);
}

// Gives the plot a camera that shows everything, and the picture's size.
static void fit_to_points(Context *context, Plot *plot, const Points *also, const PlotView *view) {
    plot->camera = camera_facing(plot->points.dimensions, view->azimuth, view->elevation);
    double low[] = {INFINITY, INFINITY}, high[] = {-INFINITY, -INFINITY};
    frame_points(context, plot, also, low, high);

    double longer = MAX(MAX(high[0] - low[0], high[1] - low[1]), LEAST_EXTENT), middle[2];
    for (int axis = 0; axis < 2; axis++) {
        double least = view->width && view->height ? 0 : LEAST_SHAPE * longer;
        double reach = MAX(high[axis] - low[axis], least) / 2 + MARGIN * longer;
        middle[axis] = (low[axis] + high[axis]) / 2;
        low[axis] = middle[axis] - reach;
        high[axis] = middle[axis] + reach;
    }
    Viewport fit = viewport_fit(low, high, view->width, view->height, PLOT_USUAL_SIDE);
    plot->camera.zoom = 1 / fit.pixel;
    plot->camera.centre =
        (Point2){fit.width / 2.0 - middle[0] / fit.pixel, fit.height / 2.0 - middle[1] / fit.pixel};
    plot->viewport.width = fit.width;
    plot->viewport.height = fit.height;
}

Plot plot_open(Context *context, const Points *points, const Points *also, const PlotView *view) {
    Plot plot = {*points, .viewport = {view->width, view->height, 0, 0, 1, true, view->background},
                 .cell = view->cell};
    if (view->perspective.fov > 0)
        plot.camera = camera_at_eye(context, &view->perspective, find_box(context, &plot, false), view->width,
                                    view->height);
    else
        fit_to_points(context, &plot, also, view);
    plot.pen = MAX(MAX(plot.viewport.width, plot.viewport.height) / (double)PLOT_USUAL_SIDE, THINNEST_PEN);
    return plot;
}

Points plot_adopt(Context *context, const Plot *plot, Points points) {
    if (!plot->is_of_earth)
        return points;
    double *mapped = CONTEXT_NEW_HOST(context, double, 2 * (size_t)points.count);
    for (uint32_t i = 0; mapped && i < points.count; i++)
        point_store(mapped, 2, i, earth_on_map(plot->centre, point_at(&points, i)));
    return (Points){mapped, mapped ? points.count : 0, 2};
}

Point2 plot_place_one(const Plot *plot, Point3 point) {
    return camera_place(&plot->camera, plot->is_of_earth ? earth_on_map(plot->centre, point) : point);
}

Plot plot_open_earth(Context *context, const Points *points, const Points *also, const PlotView *view) {
    Point3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < also->count; i++)
        sum = point3_plus(sum, earth_direction(point_at(also, i)));
    EarthArgs args = {*points, point3_unit(sum), CONTEXT_NEW(context, double, 2 * (size_t)points->count)};
    earth_map_points(context, points->count, &args);
    Points mapped = plot_adopt(context, &(Plot){.is_of_earth = true, .centre = args.centre}, *also);
    Plot plot = plot_open(context, &(Points){args.out, points->count, 2}, &mapped, view);
    context_free(context, mapped.coordinates);
    plot.is_of_earth = true;
    plot.centre = args.centre;
    return plot;
}

// The points that are in the picture.
typedef struct {
    uint32_t *chosen; // NULL for all of them
    uint32_t count;
} ShownPoints;

static ShownPoints find_shown(Context *context, const Plot *plot) {
    uint32_t count = plot->points.count;
    if (!plot->camera.has_perspective)
        return (ShownPoints){NULL, count};
    uint32_t *chosen = CONTEXT_NEW(context, uint32_t, count);
    PlotSightArgs args = {plot->points, plot->camera, plot_size(plot), CONTEXT_NEW(context, uint8_t, count)};
    plot_find_shown(context, count, &args);
    count = primitive_compact(context, args.is_shown, count, chosen);
    context_free(context, args.is_shown);
    return (ShownPoints){chosen, count};
}

static void add_dots(Context *context, const Plot *plot, ShownPoints shown, Drawing *drawing) {
    uint32_t count = shown.count;
    PlotPlaceArgs args = {plot->points, plot->camera, shown.chosen, CONTEXT_NEW(context, Point2, count)};
    plot_place(context, count, &args);
    double radius = DOT_SCALE / sqrt(sqrt(count));
    drawing_add_points(
        drawing,
        (LayerStyle){"points", PLOT_DOT, .size = plot->pen * CLAMP(radius, SMALLEST_DOT, LARGEST_DOT)},
        SHAPE_DOT, (const double *)args.places, count);
}

// Shades run from a pale blue, just dark enough for a lone point to show, to a deep one.
static Color shade_color(int shade) {
    static const Color stops[] = {0xa9c6deff, 0x4a86b8ff, 0x10264dff};
    double along = 2.0 * shade / PLOT_SHADES;
    int stop = (int)along;
    Color color = 0;
    for (int channel = 0; channel < 4; channel++)
        color =
            color << 8 | (Color)math_round(math_mix(color_channel(stops[stop], channel),
                                                    color_channel(stops[stop + 1], channel), along - stop));
    return color;
}

// A further grid of counts is worth its clearing and summing only if there are more points than squares.
static uint32_t most_grids(size_t points, size_t squares) {
    return (uint32_t)MIN(points / squares + 1, MAX_DENSITY_GRIDS);
}

static void add_density(Context *context, const Plot *plot, ShownPoints shown, Drawing *drawing) {
    DensityArgs args = {plot->points,
                        plot->camera,
                        shown.chosen,
                        shown.count,
                        plot->viewport.width / plot->cell + 1,
                        plot->viewport.height / plot->cell + 1};
    args.camera.zoom /= plot->cell;
    args.camera.centre = (Point2){plot->camera.centre.x / plot->cell, plot->camera.centre.y / plot->cell};
    for (int shade = 0; shade < PLOT_SHADES; shade++)
        args.shades[shade] = shade_color(shade);
    size_t squares = (size_t)args.columns * (size_t)args.rows;
    uint32_t threads = context->backend->is_gpu ? 1 : (uint32_t)context_threads(context);
    args.grids = MIN(threads, most_grids(shown.count, squares));
    args.counts = CONTEXT_NEW_ZEROED(context, uint32_t, args.grids * squares);
    args.fullest = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
    if (context->backend->is_gpu)
        plot_count_points(context, shown.count, &args);
    else
        plot_count_slices(context, args.grids, &args);
    plot_sum_counts(context, runs_in(squares), &args);
    plot_shade(context, squares, &args);
    drawing_add(drawing, (Layer){{"density", .fill = PLOT_DOT},
                                 SHAPE_SQUARE,
                                 .squares = {args.counts, args.columns, args.rows, plot->cell}});
}

void plot_add_points(Context *context, const Plot *plot, Drawing *drawing) {
    ShownPoints shown = find_shown(context, plot);
    if (context_ok(context) && shown.count > 0)
        (shown.count <= PLOT_MAX_DOTS ? add_dots : add_density)(context, plot, shown, drawing);
    context_free(context, shown.chosen);
}

void plot_add_tagged_points(Context *context, const Plot *plot, const uint8_t *tags, const Color *palette,
                            int colors, Drawing *drawing) {
    if (plot->points.count > PLOT_MAX_DOTS) {
        plot_add_points(context, plot, drawing);
        return;
    }
    add_dots(context, plot, (ShownPoints){NULL, plot->points.count}, drawing);
    Layer dots = drawing->layers[--drawing->layer_count];
    dots.shapes.tags = tags;
    dots.shapes.tag_mask = UINT8_MAX;
    for (dots.shapes.tag = 0; dots.shapes.tag < colors; dots.shapes.tag++) {
        dots.style.fill = palette[dots.shapes.tag];
        drawing_add(drawing, dots);
    }
}

size_t plot_memory(size_t points, const PlotView *view) {
    size_t squares = (size_t)(view->width / view->cell + 1) * (size_t)(view->height / view->cell + 1);
    size_t counts = points <= PLOT_MAX_DOTS ? 0 : MIN(squares + points, MAX_DENSITY_GRIDS * squares) + 1;
    size_t choosing = view->perspective.fov > 0 ? points * (1 + sizeof(uint32_t)) : 0;
    return choosing + MAX(MIN(points, PLOT_MAX_DOTS) * sizeof(Point2), counts * sizeof(uint32_t));
}

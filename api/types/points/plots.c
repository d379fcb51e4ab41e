#include "api/types/points/plots.h"

#include "api/types/picture_options.h"
#include "api/types/points/groups.h"
#include "engine/draw/paint.h"
#include "engine/hull/group_picture.h"

// Many points are shaded by their density, in this many squares along the longer side. A vector format has
// fewer, since each square adds to its size.
#define RASTER_CELLS 512
#define VECTOR_CELLS 170
#define MS_PER_POINT 8e-6 // of one core

const Param plot_options[] = {
    PICTURE_SIDE(PlotOptions, width,
                 "Follows from the height and the points' shape; with neither, the longer side is 1024."),
    PICTURE_SIDE(PlotOptions, height, "Follows from the width and the points' shape."),
    PICTURE_BACKGROUND(PlotOptions, PICTURE_PAPER, "The colour behind the points; it may be transparent."),
    PICTURE_AZIMUTH(PlotOptions, "30",
                    "For points in space, where the camera stands: 0 on the +z side, 90 on the +x side."),
    PICTURE_ELEVATION(PlotOptions, "22",
                      "For points in space, the camera's angle above the horizon, with y up."),
    PICTURE_CAMERA(PlotOptions, "It is for points in space, in their own coordinates, with y up."),
    {0},
};

static int longer_side(const PlotView *view) {
    return view->width || view->height ? MAX(view->width, view->height) : PLOT_USUAL_SIDE;
}

static int cell_size(const PlotView *view, int cells) {
    return MAX(longer_side(view) / cells, 1);
}

PlotView plot_view_with_sides(PlotView view) {
    view.width = view.width ? view.width : longer_side(&view);
    view.height = view.height ? view.height : view.width;
    return view;
}

PlotView plot_view(const PlotOptions *options) {
    PlotView view = {.width = picture_side_or(options->width, 0),
                     .height = picture_side_or(options->height, 0),
                     .background = (Color)options->background,
                     .azimuth = options->azimuth,
                     .elevation = options->elevation,
                     .perspective = picture_perspective(&options->camera)};
    if (view.perspective.fov > 0)
        view = plot_view_with_sides(view);
    view.cell = cell_size(&view, RASTER_CELLS);
    return view;
}

void plot_check(Context *context, const void *options) {
    picture_check_camera(context, &((const PlotOptions *)options)->camera);
}

const void *plot_load(const WriteCall *call) {
    const Perspective *camera = &((const PlotOptions *)call->options)->camera;
    const LoadedPoints *loaded = points_reload(call->context, call->params);
    if (loaded && loaded->source.points.dimensions == 2 && !isnan(camera->eye[0]))
        context_fail(call->context, STATUS_INVALID, "eye is for points in space, and these are in the plane");
    return loaded;
}

Plot plot_of_job(const WriteCall *call, const LoadedPoints *loaded, const Points *also) {
    Points points = points_fetch(call->context, &loaded->source);
    PlotView view = plot_view(call->options);
    if (call->format->vector_writer)
        view.cell = cell_size(&view, VECTOR_CELLS);
    bool is_geodesic = ((const PointParams *)call->params)->geodesic;
    return (is_geodesic ? plot_open_earth : plot_open)(call->context, &points, also, &view);
}

Drawing plot_groups(const WriteCall *call, const LoadedPoints *loaded, Points corners,
                    const uint32_t *starts) {
    Plot plot = plot_of_job(call, loaded, &corners);
    GroupOutlines outlines = {&loaded->groups, corners, starts,
                              groups_names(call->context, call->result, GROUP_MAX_LABELS)};
    return groups_draw(call->context, &plot, &outlines);
}

size_t plot_point_count(const Result *result) {
    const int64_t *counts = result_data(result, "counts");
    return (size_t)counts[0];
}

// If only one side is given, the other depends on the points, but is less than three times as long.
size_t plot_write_memory(const Result *result, const void *options) {
    PlotView view = plot_view(options);
    int free_side =
        view.width || view.height ? MIN(3 * (view.width + view.height), PICTURE_MAX_SIDE) : PLOT_USUAL_SIDE;
    view.width = view.width ? view.width : free_side;
    view.height = view.height ? view.height : free_side;
    return points_reload_memory(result) + plot_memory(plot_point_count(result), &view) +
           paint_memory(view.width, view.height) + RASTER_WRITE_MEMORY;
}

double plot_cpu_ms(const Result *result, const void *options) {
    PlotView view = plot_view(options);
    int side = longer_side(&view);
    return paint_cpu_ms(side, side) + MS_PER_POINT * (double)plot_point_count(result);
}

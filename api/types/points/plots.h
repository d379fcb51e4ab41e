// The pictures of a job's points, which the hull and the closest pair share.
#pragma once

#include "api/types/points/request.h"
#include "engine/points/plot.h"
#include "engine/render/view.h"

typedef struct {
    int64_t width, height, background;
    double azimuth, elevation;
    Perspective camera;
} PlotOptions;

extern const Param plot_options[];

PlotView plot_view(const PlotOptions *options);

// For a picture that does not follow the points' shape. It is square unless both sides are given.
PlotView plot_view_with_sides(PlotView view);

// A result does not hold the job's points, so this `load` hook reads them again. It gives LoadedPoints, and
// checks the camera against them.
const void *plot_load(const WriteCall *call);

// The check of any picture with PlotOptions.
void plot_check(Context *context, const void *options);

// Uploads or generates the points. The plot is framed to show them and `also`, which may be NULL.
// A geodesic job's is a map about the middle of `also`.
Plot plot_of_job(const WriteCall *call, const LoadedPoints *loaded, const Points *also);

// Draws each group in a colour, with an outline of its stretch of `corners`: see GroupOutlines.
Drawing plot_groups(const WriteCall *call, const LoadedPoints *loaded, Points corners,
                    const uint32_t *starts);

// How many points the job had.
size_t plot_point_count(const Result *result);

// For loading the points, drawing them, and painting and writing that.
size_t plot_write_memory(const Result *result, const void *options);
double plot_cpu_ms(const Result *result, const void *options);

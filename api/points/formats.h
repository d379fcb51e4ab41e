// What the writers of jobs on points share.
#pragma once

#include "api/points/request.h"
#include "api/projection.h"
#include "engine/points/plot.h"

typedef struct {
    int64_t width, height, background;
    double azimuth, elevation;
} PlotOptions;

typedef enum {
    PLOT_PNG,
    PLOT_SVG,
} PlotFormat;

extern const Param plot_options[];

PlotView plot_view(const PlotOptions *options, PlotFormat format);

// Loads or draws the job's points again, and frames them.
Plot plot_of_job(const WriteCall *call, const Points *also, PlotFormat format);

void plot_write(const WriteCall *call, const Drawing *drawing, PlotFormat format);
size_t plot_write_memory(const Result *result, const void *options);

// As a JSON list of [x, y] or [x, y, z].
void points_write_json(Sink *sink, const Points *points);

// Begins GeoJSON in longitude and latitude if the job's file named another coordinate system.
// It refuses points in space. Unless this returns false, end with points_end_geojson.
bool points_begin_geojson(const WriteCall *call, int dimensions, GeoJsonWriter *writer);
void points_end_geojson(GeoJsonWriter *writer);
size_t points_geojson_memory(const Result *result, const void *options);

json_t *points_measure(double value); // null unless finite

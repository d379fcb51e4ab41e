// What the formats of the hull and of the closest pair share.
#pragma once

#include "api/formats/gdal/projection.h"
#include "api/formats/vector/geojson_write.h"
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

// Uploads or generates the points. The plot is framed to show them and `also`, which may be NULL.
Plot plot_of_job(const WriteCall *call, const LoadedPoints *loaded, const Points *also);

// How many points the job had.
size_t plot_point_count(const Result *result);

// For loading the points, drawing them, and painting and writing that.
size_t plot_write_memory(const Result *result, const void *options);
double plot_cpu_ms(const Result *result, const void *options);

// Writes a JSON list of [x, y] or of [x, y, z].
void points_write_json(Sink *sink, const Points *points);

// Begins GeoJSON, whose points are converted to longitude and latitude if the job's input had a place on
// Earth. It refuses points in space. If it returns true, end with points_end_geojson.
bool points_begin_geojson(const WriteCall *call, int dimensions, GeoJsonWriter *writer);
void points_end_geojson(GeoJsonWriter *writer);
size_t points_geojson_memory(const Result *result, const void *options);

// A length, area or volume as JSON: null if it was too large for a double.
json_t *points_measure(double value);

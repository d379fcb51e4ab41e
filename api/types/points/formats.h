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

// Writes a JSON list, or a list of lists if `columns` is not 0.
void points_write_indices(Sink *sink, const uint32_t *indices, size_t rows, size_t columns);

// Writes a JSON list of [x, y] or of [x, y, z].
void points_write_json(Sink *sink, const Points *points);

// Begins GeoJSON, whose points are converted to longitude and latitude if the job's input had a place on
// Earth. It refuses points in space. If it returns true, end with points_end_geojson.
bool points_begin_geojson(const WriteCall *call, int dimensions, GeoJsonWriter *writer);
// Writes a feature's geometry: a point, a line of two, or a polygon. On the Earth its edges are traced, and
// it is cut where it crosses 180 degrees.
void points_write_geometry(const WriteCall *call, GeoJsonWriter *writer, const Points *vertices);
void points_end_geojson(GeoJsonWriter *writer);
size_t points_geojson_memory(const Result *result, const void *options);

// A length, area or volume as JSON: null if it was too large for a double.
json_t *points_measure(double value);

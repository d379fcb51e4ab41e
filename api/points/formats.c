#include "api/points/formats.h"

#include "api/formats/png.h"
#include "api/formats/svg.h"
#include "api/picture_options.h"
#include "engine/paint.h"

// Squares of density along the longer side. Each costs an SVG file some bytes.
#define PNG_CELLS 512
#define SVG_CELLS 170

const Param plot_options[] = {
    PICTURE_SIDE(PlotOptions, width,
                 "Follows from the height and the points' shape; with neither, the longer side is 1024."),
    PICTURE_SIDE(PlotOptions, height, "Follows from the width and the points' shape."),
    PICTURE_BACKGROUND(PlotOptions, PICTURE_PAPER, "The colour behind the points; it may be transparent."),
    PICTURE_AZIMUTH(PlotOptions, "30",
                    "For points in space, where the camera stands: 0 on the +z side, 90 on the +x side."),
    PICTURE_ELEVATION(PlotOptions, "22",
                      "For points in space, the camera's angle above the horizon, with y up."),
    {0},
};

PlotView plot_view(const PlotOptions *options, PlotFormat format) {
    PlotView view = {.width = picture_side_or(options->width, 0),
                     .height = picture_side_or(options->height, 0),
                     .background = (Color)options->background,
                     .azimuth = options->azimuth,
                     .elevation = options->elevation};
    int side = view.width || view.height ? MAX(view.width, view.height) : PLOT_USUAL_SIDE;
    view.cell = MAX(side / (format == PLOT_PNG ? PNG_CELLS : SVG_CELLS), 1);
    return view;
}

Plot plot_of_job(const WriteCall *call, const Points *also, PlotFormat format) {
    const LoadedPoints *loaded = points_load(call->context, call->params, 1);
    Points points = loaded ? points_fetch(call->context, &loaded->source) : (Points){0};
    PlotView view = plot_view(call->options, format);
    return context_ok(call->context) ? plot_open(call->context, &points, also, &view) : (Plot){0};
}

void plot_write(const WriteCall *call, const Drawing *drawing, PlotFormat format) {
    if (!context_ok(call->context))
        return;
    if (format == PLOT_SVG) {
        svg_write_drawing(call->sink, drawing);
        return;
    }
    Picture picture = paint_drawing(call->context, drawing);
    if (context_ok(call->context))
        png_write_picture(call->sink, &picture);
}

// A side that follows from the other is less than three times as long.
size_t plot_write_memory(const Result *result, const void *options) {
    PlotView view = plot_view(options, PLOT_PNG);
    int free_side =
        view.width || view.height ? MIN(3 * (view.width + view.height), PICTURE_MAX_SIDE) : PLOT_USUAL_SIDE;
    return points_reload_memory(result) + plot_memory(&view) + PNG_WRITE_MEMORY +
           paint_memory(view.width ? view.width : free_side, view.height ? view.height : free_side);
}

void points_write_json(Sink *sink, const Points *points) {
    const double *value = points->coordinates;
    sink_char(sink, '[');
    for (uint32_t i = 0; i < points->count && sink_ok(sink); i++) {
        sink_text(sink, i ? ",[" : "[");
        for (int axis = 1; axis <= points->dimensions; axis++) {
            sink_json_number(sink, *value++);
            sink_char(sink, axis < points->dimensions ? ',' : ']');
        }
    }
    sink_char(sink, ']');
}

static void place_on_earth(void *projection, double point[2]) {
    projection_to_degrees(projection, point);
}

static void place_road(void *place, double point[2]) {
    for (int axis = 0; axis < 2; axis++)
        point[axis] = ((const double *)place)[axis] + point[axis] * ((const double *)place)[2 + axis];
}

// Only GeoJSON names a coordinate system, so no other file is read again.
static bool may_name_crs(const Input *input) {
    if (input->kind == INPUT_BYTES)
        return memmem(input->bytes, input->size, "\"crs\"", 5) != NULL;
    return input->kind == INPUT_INLINE && json_object_get(input->value, "crs");
}

bool points_begin_geojson(const WriteCall *call, int dimensions, GeoJsonWriter *writer) {
    const PointParams *params = call->params;
    if (dimensions != 2)
        return context_fail(
            call->context, STATUS_INVALID,
            "geojson is for points in the plane; \"columns\": [0, 1] leaves out their heights");
    const LoadedPoints *loaded = may_name_crs(&params->points) ? points_load(call->context, params, 1) : NULL;
    Projection *projection = loaded && loaded->crs[0] ? projection_named(loaded->crs) : NULL;
    *writer = (GeoJsonWriter){call->sink, projection ? place_on_earth : NULL, projection, .decimals = -1};
    const void *place =
        params->points.kind == INPUT_JOB ? result_data(params->points.result, "place_on_earth") : NULL;
    if (place)
        *writer = (GeoJsonWriter){call->sink, place_road, (void *)place, .decimals = 8};
    geojson_begin(writer);
    return true;
}

void points_end_geojson(GeoJsonWriter *writer) {
    geojson_end(writer);
    if (writer->place == place_on_earth)
        projection_close(writer->state);
}

size_t points_geojson_memory(const Result *result, const void *options) {
    return points_reload_memory(result);
}

json_t *points_measure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

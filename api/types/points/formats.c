#include "api/types/points/formats.h"

#include "api/formats/vector/shapes.h"
#include "api/types/picture_options.h"
#include "api/types/points/groups.h"
#include "engine/draw/paint.h"
#include "engine/hull/earth_outline.h"
#include "engine/hull/group_picture.h"
#include "kernels/points/geodesic.h"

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

void points_write_indices(Sink *sink, const uint32_t *indices, size_t rows, size_t columns) {
    sink_char(sink, '[');
    for (size_t row = 0; row < rows && sink_ok(sink); row++) {
        sink_text(sink, row ? "," : "");
        if (columns)
            points_write_indices(sink, indices + row * columns, columns, 0);
        else
            sink_integer(sink, indices[row]);
    }
    sink_char(sink, ']');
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

// `place` holds the longitude and latitude of the city's corner, then the degrees in a metre of each.
static void place_road(void *place, double point[2]) {
    for (int axis = 0; axis < 2; axis++)
        point[axis] = ((const double *)place)[axis] + point[axis] * ((const double *)place)[2 + axis];
}

// Only a file of shapes can name a coordinate system. This quick look saves reading any other file again.
static bool may_name_crs(const Input *input) {
    if (input->kind == INPUT_BYTES)
        return shape_format_of(input->bytes, input->size) != SHAPES_NONE ||
               memmem(input->bytes, input->size, "\"crs\"", 5) != NULL;
    return input->kind == INPUT_INLINE && json_object_get(input->value, "crs");
}

bool points_begin_geojson(const WriteCall *call, int dimensions, GeoJsonWriter *writer) {
    const PointParams *params = call->params;
    if (dimensions != 2)
        return context_fail(
            call->context, STATUS_INVALID,
            "geojson is for points in the plane; \"columns\": [0, 1] leaves out their heights");
    const LoadedPoints *loaded =
        !params->geodesic && may_name_crs(&params->points) ? points_reload(call->context, params) : NULL;
    Projection *projection = loaded ? points_projection(loaded) : NULL;
    *writer =
        (GeoJsonWriter){call->sink, projection ? place_on_earth : NULL, projection, .decimals = NUMBER_EXACT};
    const void *place = params->points.kind == INPUT_JOB && !params->geodesic
                            ? result_data(params->points.result, "place_on_earth")
                            : NULL;
    if (place)
        *writer = (GeoJsonWriter){call->sink, place_road, (void *)place, .decimals = 8};
    geojson_begin(writer);
    return true;
}

static void write_path(GeoJsonWriter *writer, const Point2 *points, size_t count, bool is_ring) {
    sink_char(writer->sink, '[');
    if (is_ring)
        geojson_ring(writer, &points->x, count);
    for (size_t i = 0; !is_ring && i < count; i++) {
        sink_text(writer->sink, i ? "," : "");
        geojson_position(writer, &points[i].x);
    }
    sink_char(writer->sink, ']');
}

static void write_on_earth(Context *context, GeoJsonWriter *writer, const Points *vertices) {
    bool is_ring = vertices->count > 2;
    size_t count = earth_trace(vertices, NULL), room = count + EARTH_CUT_SPARE;
    Point2 *outline = CONTEXT_NEW_HOST(context, Point2, 3 * room);
    if (!outline)
        return;
    earth_trace(vertices, outline);
    EarthPieces pieces = {{outline + room, outline + 2 * room}};
    earth_cut(outline, count, is_ring, &pieces);
    const char *type = is_ring ? "MultiPolygon" : "MultiLineString";
    geojson_feature(writer, pieces.count > 1 ? type : type + strlen("Multi"));
    for (int i = 0; i < pieces.count; i++) {
        sink_text(writer->sink, i > 0 ? "," : pieces.count > 1 ? "[" : "");
        write_path(writer, pieces.points[i], pieces.sizes[i] - is_ring, is_ring);
    }
    sink_text(writer->sink, pieces.count > 1 ? "]" : "");
    context_free(context, outline);
}

void points_write_geometry(const WriteCall *call, GeoJsonWriter *writer, const Points *vertices) {
    const Point2 *points = (const Point2 *)vertices->coordinates;
    bool is_geodesic = ((const PointParams *)call->params)->geodesic;
    if (vertices->count == 1) {
        geojson_feature(writer, "Point");
        geojson_position(writer,
                         (double[]){is_geodesic ? longitude_wrapped(points->x) : points->x, points->y});
    } else if (is_geodesic) {
        write_on_earth(call->context, writer, vertices);
    } else {
        geojson_feature(writer, vertices->count > 2 ? "Polygon" : "LineString");
        write_path(writer, points, vertices->count, vertices->count > 2);
    }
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

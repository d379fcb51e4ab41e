#include "api/hull/formats.h"

#include "api/formats/png.h"
#include "api/mesh_writers.h"
#include "api/points/formats.h"
#include "engine/hull/picture.h"
#include "engine/hull/rectangle.h"

static int affine_dimension(const Result *result) {
    return (int)((const int64_t *)result_data(result, "counts"))[HULL_AFFINE_DIMENSION];
}

// As a list, or as a list of lists if the array has columns.
static void write_integers(Sink *sink, const Array *array) {
    const int32_t *value = array->data;
    sink_char(sink, '[');
    for (size_t row = 0; row < array->rows && sink_ok(sink); row++) {
        sink_text(sink, row ? "," : "");
        for (size_t column = 0; column < MAX(array->columns, 1); column++) {
            if (array->columns)
                sink_char(sink, column ? ',' : '[');
            sink_integer(sink, *value++);
        }
        sink_text(sink, array->columns ? "]" : "");
    }
    sink_char(sink, ']');
}

static void write_measure(Sink *sink, const Result *result, const char *name, HullMeasure measure) {
    sink_printf(sink, ",\"%s\":", name);
    sink_json_number(sink, ((const double *)result_data(result, "measures"))[measure]);
}

// Has no points in space, or if a corner is too far out for a double.
static Points rectangle_of(const Points *vertices, Point2 corners[4]) {
    bool is_finite = vertices->dimensions == 2;
    if (is_finite)
        hull_rectangle(vertices, corners);
    for (int i = 0; is_finite && i < 4; i++)
        is_finite = isfinite(corners[i].x) && isfinite(corners[i].y);
    return (Points){&corners->x, is_finite ? 4 : 0, 2};
}

static void write_json(const WriteCall *call) {
    Sink *sink = call->sink;
    Points vertices = hull_vertices(call->result);
    sink_printf(sink, "{\"dimensions\":%d,\"affine_dimension\":%d,\"indices\":", vertices.dimensions,
                affine_dimension(call->result));
    write_integers(sink, result_find(call->result, "indices"));
    sink_text(sink, ",\"vertices\":");
    points_write_json(sink, &vertices);
    sink_text(sink, ",\"faces\":");
    write_integers(sink, result_find(call->result, "faces"));
    write_measure(sink, call->result, "area", HULL_AREA);
    write_measure(sink, call->result, "perimeter", HULL_PERIMETER);
    write_measure(sink, call->result, "volume", HULL_VOLUME);
    sink_text(sink, ",\"rectangle\":");
    Point2 corners[4];
    Points rectangle = rectangle_of(&vertices, corners);
    if (rectangle.count)
        points_write_json(sink, &rectangle);
    sink_text(sink, rectangle.count ? "}\n" : "null}\n");
}

static void write_geojson(const WriteCall *call) {
    static const char *const geometries[] = {"Point", "LineString", "Polygon"};
    Sink *sink = call->sink;
    Points vertices = hull_vertices(call->result);
    GeoJsonWriter writer;
    if (!points_begin_geojson(call, vertices.dimensions, &writer))
        return;
    geojson_feature(&writer, geometries[affine_dimension(call->result)]);
    sink_text(sink, vertices.count > 1 ? "[" : "");
    if (vertices.count > 2)
        geojson_ring(&writer, vertices.coordinates, vertices.count);
    else
        geojson_position(&writer, vertices.coordinates);
    if (vertices.count == 2) {
        sink_char(sink, ',');
        geojson_position(&writer, vertices.coordinates + 2);
    }
    sink_text(sink, vertices.count > 1 ? "]" : "");
    geojson_properties(&writer);
    sink_printf(sink, "\"vertices\":%u", vertices.count);
    write_measure(sink, call->result, "area", HULL_AREA);
    write_measure(sink, call->result, "perimeter", HULL_PERIMETER);
    points_end_geojson(&writer);
}

static bool is_rendered(const Result *result) {
    return hull_vertices(result).dimensions == 3 && affine_dimension(result) >= 2;
}

static void write_plot(const WriteCall *call, PlotFormat format) {
    HullPicture picture = {.vertices = hull_vertices(call->result)};
    Point2 corners[4];
    picture.rectangle = rectangle_of(&picture.vertices, corners);
    picture.plot = plot_of_job(call, &picture.rectangle, format);
    Drawing drawing = hull_drawing(&picture);
    plot_write(call, &drawing, format);
}

static void write_svg(const WriteCall *call) {
    if (is_rendered(call->result))
        context_fail(call->context, STATUS_INVALID, "svg is for hulls in the plane; png shows this one");
    else
        write_plot(call, PLOT_SVG);
}

static void write_png(const WriteCall *call) {
    if (!is_rendered(call->result)) {
        write_plot(call, PLOT_PNG);
        return;
    }
    PlotView view = plot_view(call->options, PLOT_PNG);
    Picture picture = hull_render(call->context, call->result, &view);
    if (context_ok(call->context))
        png_write_picture(call->sink, &picture);
}

static size_t picture_memory(const Result *result, const void *options) {
    PlotView view = plot_view(options, PLOT_PNG);
    return is_rendered(result) ? PNG_WRITE_MEMORY + hull_render_memory(result, &view)
                               : plot_write_memory(result, options);
}

static bool make_mesh(const WriteCall *call, Mesh *mesh) {
    if (affine_dimension(call->result) < 2)
        return context_fail(call->context, STATUS_INVALID, "the hull is a %s, which has no mesh",
                            affine_dimension(call->result) ? "line segment" : "single point");
    const Input *source = &((const PointParams *)call->params)->points;
    *mesh = hull_mesh(call->context, call->result,
                      source->kind == INPUT_JOB && strcmp(source->job_type, "road") == 0);
    return context_ok(call->context);
}

// A hull's STL keeps its source's axes, so that it fits round it.
MESH_WRITERS(make_mesh, STL_Y_UP)

static size_t mesh_memory(const Result *result, const void *options) {
    return hull_mesh_memory(result);
}

const Format hull_formats[] = {
    {"json", "application/json", "The hull's vertices, faces and measures.", true, .write = write_json},
    {"png", "image/png", "The points with their hull, or in space a shaded solid.", false, plot_options,
     sizeof(PlotOptions), write_png, picture_memory},
    {"svg", "image/svg+xml", "The points with their hull, in the plane.", true, plot_options,
     sizeof(PlotOptions), write_svg, picture_memory},
    {"geojson", "application/geo+json", "A hull in the plane, as a feature.", true, .write = write_geojson,
     .memory = points_geojson_memory},
    {"obj", "model/obj", "A closed mesh with exact coordinates, as text.", true, .write = write_obj,
     .memory = mesh_memory},
    {"glb", "model/gltf-binary", "A closed mesh, for the web and game engines.", false, .write = write_glb,
     .memory = mesh_memory},
    {"stl", "model/stl", "A closed binary mesh in the points' own axes.", false, .write = write_stl,
     .memory = mesh_memory},
    {"ply", "application/octet-stream", "A closed binary mesh.", false, .write = write_ply,
     .memory = mesh_memory},
    {0},
};

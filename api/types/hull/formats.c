#include "api/types/hull/formats.h"

#include "api/types/picture_options.h"
#include "api/types/points/formats.h"
#include "engine/draw/paint.h"
#include "engine/hull/model.h"
#include "engine/hull/picture.h"
#include "engine/hull/rectangle.h"
#include "engine/hull/shaded.h"

static int affine_dimension(const Result *result) {
    return (int)((const int64_t *)result_data(result, "counts"))[HULL_AFFINE_DIMENSION];
}

// Writes a JSON list, or a list of lists if the array has columns.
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

// The smallest rectangle around the hull. It is empty for a hull in space, and if a corner is too far out
// for a double.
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

// What a hull that is not rendered is drawn from.
typedef struct {
    const LoadedPoints *points;
    Point2 corners[4];
    Points rectangle; // those corners
} HullPlot;

static const void *load_plot(const WriteCall *call) {
    HullPlot *loaded = is_rendered(call->result) ? NULL : CONTEXT_NEW_HOST(call->context, HullPlot, 1);
    if (!loaded)
        return NULL;
    Points vertices = hull_vertices(call->result);
    loaded->points = plot_load(call);
    loaded->rectangle = rectangle_of(&vertices, loaded->corners);
    return loaded;
}

static Drawing draw_plot(const WriteCall *call) {
    const HullPlot *loaded = call->loaded;
    Points vertices = hull_vertices(call->result);
    Plot plot = plot_of_job(call, loaded->points, &loaded->rectangle);
    return hull_draw(call->context, &plot, &vertices, &loaded->rectangle);
}

static void write_drawing(const WriteCall *call) {
    if (is_rendered(call->result)) {
        context_fail(call->context, STATUS_INVALID, "%s is for hulls in the plane; png shows this one",
                     call->format->name);
        return;
    }
    Drawing drawing = draw_plot(call);
    format_write_drawing(call, &drawing);
}

static RenderView render_view_of(const PlotOptions *options) {
    PlotView view = plot_view_with_sides(plot_view(options));
    return (RenderView){view.width,   view.height,    view.background,
                        view.azimuth, view.elevation, .perspective = view.perspective};
}

static Picture make_picture(const WriteCall *call) {
    if (!picture_check_camera(call->context, &((const PlotOptions *)call->options)->camera))
        return (Picture){0};
    if (is_rendered(call->result))
        return hull_render(call->context, call->result, render_view_of(call->options));
    Drawing drawing = draw_plot(call);
    return paint_drawing(call->context, &drawing);
}

static size_t picture_memory(const Result *result, const void *options) {
    RenderView view = render_view_of(options);
    return is_rendered(result)
               ? RASTER_WRITE_MEMORY + hull_render_memory(result, &view)
               : plot_write_memory(result, options) + hull_draw_memory(hull_vertices(result).count);
}

static double picture_cpu_ms(const Result *result, const void *options) {
    RenderView view = render_view_of(options);
    return is_rendered(result) ? hull_render_cpu_ms(result, &view) : plot_cpu_ms(result, options);
}

typedef struct {
    MeshFileOptions file;
} HullMeshOptions;

#define NO_MESH_OPTIONS()

// The scene is not marked as upright: it keeps the axes of its points in every format, so that it fits them.
static Scene make_scene(const WriteCall *call) {
    if (affine_dimension(call->result) < 2) {
        context_fail(call->context, STATUS_INVALID, "the hull is a %s, which has no mesh",
                     affine_dimension(call->result) ? "line segment" : "single point");
        return (Scene){0};
    }
    const Input *source = &((const PointParams *)call->params)->points;
    bool is_of_city = source->kind == INPUT_JOB && strcmp(source->job_type, "road") == 0;
    return hull_scene(call->context, call->result, is_of_city);
}

static size_t mesh_memory(const Result *result, const void *options) {
    double triangles = 2.0 * (double)result_rows(result, "vertices");
    return hull_scene_memory(result) +
           mesh_write_memory(triangles, &((const HullMeshOptions *)options)->file);
}

// clang-format off
const Format hull_formats[] = {
    {"json", "application/json", "The hull's vertices, faces and measures.", true, .write = write_json},
    RASTER_FORMATS("The points with their hull, or in space a shaded solid.",
                   FORMAT_OPTIONS(plot_options, PlotOptions), .load = load_plot, .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = picture_cpu_ms)
    VECTOR_FORMATS("The points with their hull, in the plane.",
                   FORMAT_OPTIONS(plot_options, PlotOptions), .load = load_plot, .write = write_drawing,
                   .memory = picture_memory)
    {"geojson", "application/geo+json", "A hull in the plane, as a feature.", true, .write = write_geojson,
     .memory = points_geojson_memory},
    MESH_FORMATS("A closed mesh that always keeps the points' own axes.", HullMeshOptions, NO_MESH_OPTIONS,
                 .scene = make_scene, .memory = mesh_memory)
    {0},
};
// clang-format on

#include "api/types/hull/formats.h"

#include "api/types/picture_options.h"
#include "api/types/points/groups.h"
#include "api/types/points/plots.h"
#include "api/types/points/write_geojson.h"
#include "api/types/points/write_json.h"
#include "engine/draw/paint.h"
#include "engine/hull/group_picture.h"
#include "engine/hull/model.h"
#include "engine/hull/picture.h"
#include "engine/hull/rectangle.h"
#include "engine/hull/shaded.h"

static int affine_dimension(const Result *result) {
    return (int)((const int64_t *)result_data(result, "counts"))[HULL_AFFINE_DIMENSION];
}

static void write_measure(Sink *sink, const Hull *hull, const char *name, HullMeasure measure) {
    sink_printf(sink, ",\"%s\":", name);
    sink_json_number(sink, hull->measures[measure]);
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

static void write_hull(const WriteCall *call, size_t group) {
    Sink *sink = call->sink;
    Hull hull = hull_of_group(call->result, group);
    sink_printf(sink, "\"dimensions\":%d,\"affine_dimension\":%d,\"indices\":", hull.vertices.dimensions,
                hull.affine_dimension);
    points_write_indices(sink, hull.indices, hull.vertices.count, 0);
    sink_text(sink, ",\"vertices\":");
    points_write_json(sink, &hull.vertices);
    sink_text(sink, ",\"faces\":");
    points_write_indices(sink, hull.faces, hull.face_count, 3);
    write_measure(sink, &hull, "area", HULL_AREA);
    write_measure(sink, &hull, "perimeter", HULL_PERIMETER);
    write_measure(sink, &hull, "volume", HULL_VOLUME);
    sink_text(sink, ",\"rectangle\":");
    Point2 corners[4];
    bool is_geodesic = ((const PointParams *)call->params)->geodesic;
    Points rectangle = is_geodesic ? (Points){0} : rectangle_of(&hull.vertices, corners);
    if (rectangle.count)
        points_write_json(sink, &rectangle);
    else
        sink_text(sink, "null");
}

static void write_json(const WriteCall *call) {
    groups_begin_json(call, write_hull);
    sink_text(call->sink, "}\n");
}

static void write_geojson(const WriteCall *call) {
    Sink *sink = call->sink;
    GeoJsonWriter writer;
    if (!points_begin_geojson(call, hull_vertices(call->result).dimensions, &writer))
        return;
    for (size_t group = 0, count = hull_count(call->result); group < count && sink_ok(sink); group++) {
        Hull hull = hull_of_group(call->result, group);
        points_write_geometry(call, &writer, &hull.vertices);
        geojson_properties(&writer);
        groups_write_key(call, group);
        sink_printf(sink, "\"vertices\":%u", hull.vertices.count);
        write_measure(sink, &hull, "area", HULL_AREA);
        write_measure(sink, &hull, "perimeter", HULL_PERIMETER);
    }
    points_end_geojson(&writer);
}

// Whether the points were grouped or geodesic.
static bool has_outlines(const Result *result) {
    return result_find(result, "vertex_starts") != NULL;
}

static bool is_rendered(const Result *result) {
    return hull_vertices(result).dimensions == 3 && affine_dimension(result) >= 2 && !has_outlines(result);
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
    loaded->rectangle = has_outlines(call->result) ? (Points){0} : rectangle_of(&vertices, loaded->corners);
    return loaded;
}

static Drawing draw_plot(const WriteCall *call) {
    const HullPlot *loaded = call->loaded;
    Points vertices = hull_vertices(call->result);
    if (has_outlines(call->result))
        return plot_groups(call, loaded->points, vertices, result_data(call->result, "vertex_starts"));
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
    if (is_rendered(call->result))
        return hull_render(call->context, call->result, render_view_of(call->options));
    Drawing drawing = draw_plot(call);
    return paint_drawing(call->context, &drawing);
}

static size_t picture_memory(const Result *result, const void *options) {
    RenderView view = render_view_of(options);
    return is_rendered(result) ? RASTER_WRITE_MEMORY + hull_render_memory(result, &view)
                               : plot_write_memory(result, options) +
                                     (has_outlines(result) ? groups_draw_memory
                                                           : hull_draw_memory)(hull_vertices(result).count);
}

static double picture_cpu_ms(const Result *result, const void *options) {
    RenderView view = render_view_of(options);
    return is_rendered(result) ? hull_render_cpu_ms(result, &view) : plot_cpu_ms(result, options);
}

typedef struct {
    MeshFileOptions file;
} HullMeshOptions;

#define NO_MESH_OPTIONS()

// A mesh keeps the axes of its points, unless it must be turned to fit the mesh of the job that they came
// from.
static HullAxes axes_of(const WriteCall *call) {
    const Input *source = &((const PointParams *)call->params)->points;
    if (source->kind != INPUT_JOB)
        return HULL_OWN_AXES;
    if (strcmp(source->job_type, "road") == 0)
        return HULL_OF_MAP;
    bool is_coral = strcmp(source->job_type, "coral") == 0 && hull_vertices(call->result).dimensions == 3;
    return is_coral ? HULL_UPRIGHT : HULL_OWN_AXES;
}

static Scene make_scene(const WriteCall *call) {
    if (affine_dimension(call->result) < 2) {
        context_fail(call->context, STATUS_INVALID, "%s hull is a %s, which has no mesh",
                     hull_count(call->result) > 1 ? "the largest" : "the",
                     affine_dimension(call->result) ? "line segment" : "single point");
        return (Scene){0};
    }
    return hull_scene(call->context, call->result, groups_names(call->context, call->result, HULL_MAX_NAMED),
                      axes_of(call));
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
                   FORMAT_OPTIONS(plot_options, PlotOptions), .check = plot_check, .load = load_plot, .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = picture_cpu_ms)
    VECTOR_FORMATS("The points with their hull, in the plane.",
                   FORMAT_OPTIONS(plot_options, PlotOptions), .load = load_plot, .write = write_drawing,
                   .memory = picture_memory)
    {"geojson", "application/geo+json", "A hull in the plane, as a feature; one for each group.", true, .write = write_geojson,
     .memory = points_geojson_memory},
    MESH_FORMATS("A closed mesh in the points' own axes; only that of a coral is upright.", HullMeshOptions, NO_MESH_OPTIONS,
                 .scene = make_scene, .memory = mesh_memory)
    {0},
};
// clang-format on

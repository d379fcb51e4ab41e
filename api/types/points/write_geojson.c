#include "api/types/points/write_geojson.h"

#include "api/formats/gdal/projection.h"
#include "api/formats/vector/shapes.h"
#include "engine/hull/earth_outline.h"
#include "kernels/points/geodesic.h"

#define ROAD_DECIMALS 8 // of degrees, as in a city's own GeoJSON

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
        *writer = (GeoJsonWriter){call->sink, place_road, (void *)place, .decimals = ROAD_DECIMALS};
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

// The regions as JSON and GeoJSON.
#include "api/segment/formats.h"

#include "api/formats/geojson.h"
#include "api/projection.h"
#include "engine/segment/outline.h"
#include "kernels/math.h"

#define CURVE_SPACING 32 // pixels between the vertices of a straight side that a projection may bend

bool segment_fits_text(Context *context, const Regions *regions) {
    return regions->count <= SEGMENT_MAX_TEXT_REGIONS ||
           context_fail(context, STATUS_TOO_LARGE,
                        "there are %zu regions, and the limit for text is %d; ask for safetensors, npy or "
                        "tiff, or raise scale",
                        regions->count, SEGMENT_MAX_TEXT_REGIONS);
}

// `key` comes with its punctuation.
static void write_numbers(Sink *sink, const char *key, const double *values, size_t count) {
    sink_text(sink, key);
    for (size_t i = 0; i < count; i++) {
        sink_char(sink, i == 0 ? '[' : ',');
        sink_json_number(sink, values[i]);
    }
    sink_char(sink, ']');
}

static void write_integer(Sink *sink, const char *key, size_t value) {
    sink_text(sink, key);
    sink_integer(sink, (int64_t)value);
}

static void write_statistics(Sink *sink, const Regions *regions, size_t id) {
    write_integer(sink, "\"id\":", id);
    write_integer(sink, ",\"area\":", regions->areas[id]);
    write_numbers(sink, ",\"mean\":", regions->means + id * regions->bands, regions->bands);
    write_numbers(sink, ",\"stddev\":", regions->deviations + id * regions->bands, regions->bands);
}

void segment_write_json(const WriteCall *call) {
    Regions regions = regions_of(call->result);
    Sink *sink = call->sink;
    if (!segment_fits_text(call->context, &regions))
        return;
    sink_printf(sink, "{\"width\":%zu,\"height\":%zu,\"regions\":[", regions.width, regions.height);
    for (size_t i = 0; i < regions.count && sink_ok(sink); i++) {
        sink_text(sink, i == 0 ? "\n{" : ",\n{");
        write_statistics(sink, &regions, i);
        for (size_t side = 0; side < 4; side++)
            write_integer(sink, side == 0 ? ",\"bbox\":[" : ",", regions.boxes[4 * i + side]);
        write_numbers(sink, "],\"centroid\":", regions.centroids + 2 * i, 2);
        sink_char(sink, '}');
    }
    sink_text(sink, "\n],\"edges\":[");
    for (size_t i = 0; i < regions.edge_count && sink_ok(sink); i++) {
        write_integer(sink, i == 0 ? "\n{\"source\":" : ",\n{\"source\":", regions.edges[2 * i]);
        write_integer(sink, ",\"target\":", regions.edges[2 * i + 1]);
        write_integer(sink, ",\"border\":", regions.borders[i]);
        sink_char(sink, '}');
    }
    sink_text(sink, "\n]}\n");
}

typedef struct {
    GeoJsonWriter geojson;
    Regions regions;
    Georeference georeference;
    Projection *projection; // NULL for pixel coordinates
    double middle;          // the longitude of the image's centre
} PolygonWriter;

// An image across the 180th meridian gets longitudes past 180 or -180, so that its polygons stay whole.
static bool place_point(const PolygonWriter *writer, double point[2]) {
    georeference_from_pixel(&writer->georeference, point);
    if (!projection_to_degrees(writer->projection, point))
        return false;
    if (fabs(point[0] - writer->middle) > 180.001)
        point[0] += point[0] < writer->middle ? 360 : -360;
    return true;
}

// Finds the image's middle, and enough decimals for a hundredth of a pixel.
static void survey_place(PolygonWriter *writer) {
    double center[] = {0.5 * (double)writer->regions.width, 0.5 * (double)writer->regions.height};
    double beside[] = {center[0] + 1, center[1]};
    writer->geojson.decimals = 9;
    if (!place_point(writer, center))
        return;
    writer->middle = center[0];
    if (place_point(writer, beside) && fabs(beside[0] - center[0]) + fabs(beside[1] - center[1]) > 1e-5)
        writer->geojson.decimals = 7;
}

static bool is_clockwise(const double *points, size_t count) {
    double area = 0;
    for (size_t i = 1; i + 1 < count; i++)
        area += (points[2 * i] - points[0]) * (points[2 * i + 3] - points[1]) -
                (points[2 * i + 2] - points[0]) * (points[2 * i + 1] - points[1]);
    return area < 0;
}

static void reverse_ring(double *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        double held[2], *front = points + 2 * i, *back = points + 2 * (count - 1 - i);
        memcpy(held, front, sizeof held);
        memcpy(front, back, sizeof held);
        memcpy(back, held, sizeof held);
    }
}

static void write_polygon(void *state, const Outline *outline) {
    PolygonWriter *writer = state;
    Sink *sink = writer->geojson.sink;
    for (size_t i = 0; writer->projection && i < outline->count; i++) {
        if (!place_point(writer, outline->points + 2 * i)) {
            context_fail(sink->context, STATUS_INVALID,
                         "region %zu reaches beyond the Earth in the image's coordinate system; ask for "
                         "pixels=true, or for the tiff",
                         outline->region);
            return;
        }
    }
    bool is_mirrored = is_clockwise(outline->points, outline->ring_sizes[0]);
    geojson_feature(&writer->geojson, "Polygon");
    double *points = outline->points;
    for (size_t ring = 0; ring < outline->ring_count; points += 2 * (size_t)outline->ring_sizes[ring++]) {
        if (is_mirrored)
            reverse_ring(points, outline->ring_sizes[ring]);
        sink_char(sink, ring == 0 ? '[' : ',');
        geojson_ring(&writer->geojson, points, outline->ring_sizes[ring]);
    }
    sink_char(sink, ']');
    geojson_properties(&writer->geojson);
    write_statistics(sink, &writer->regions, outline->region);
}

void segment_write_geojson(const WriteCall *call) {
    PolygonWriter writer = {.geojson.sink = call->sink, .regions = regions_of(call->result)};
    if (!segment_fits_text(call->context, &writer.regions))
        return;
    georeference_load(&writer.georeference, call->result);
    if (!((const PolygonOptions *)call->options)->pixels)
        writer.projection = projection_of_image(&writer.georeference);
    if (writer.projection)
        survey_place(&writer);
    geojson_begin(&writer.geojson);
    outlines_trace(call->context, &writer.regions, writer.projection ? CURVE_SPACING : 0, write_polygon,
                   &writer);
    geojson_end(&writer.geojson);
    projection_close(writer.projection);
}

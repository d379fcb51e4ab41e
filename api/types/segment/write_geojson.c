// Writes the regions as GeoJSON polygons: in degrees if the image has a place on Earth, or else in pixels.
#include "api/types/segment/writers.h"

#include "api/formats/gdal/projection.h"
#include "api/formats/image/stored_place.h"
#include "api/formats/vector/geojson_write.h"
#include "engine/segment/outline.h"
#include "kernels/math/math.h"

// A projection may bend a straight side, so the side gets a vertex every so many pixels.
#define CURVE_SPACING 32
// Pixels larger than this many degrees need only the coarse decimals to be placed to a hundredth.
#define COARSE_PIXEL 1e-5
#define COARSE_DECIMALS 7
#define FINE_DECIMALS 9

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

// Finds the longitude of the image's centre, and how many decimals its pixels need.
static void survey_place(PolygonWriter *writer) {
    double center[] = {0.5 * (double)writer->regions.width, 0.5 * (double)writer->regions.height};
    double beside[] = {center[0] + 1, center[1]};
    writer->geojson.decimals = FINE_DECIMALS;
    if (!place_point(writer, center))
        return;
    writer->middle = center[0];
    if (place_point(writer, beside) &&
        fabs(beside[0] - center[0]) + fabs(beside[1] - center[1]) > COARSE_PIXEL)
        writer->geojson.decimals = COARSE_DECIMALS;
}

static void write_polygon(PolygonWriter *writer, const Outline *outline) {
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
    outline_orient(outline);
    geojson_feature(&writer->geojson, "Polygon");
    const double *points = outline->points;
    for (size_t ring = 0; ring < outline->ring_count; points += 2 * (size_t)outline->ring_sizes[ring++]) {
        sink_char(sink, ring == 0 ? '[' : ',');
        geojson_ring(&writer->geojson, points, outline->ring_sizes[ring]);
    }
    sink_char(sink, ']');
    geojson_properties(&writer->geojson);
    segment_write_statistics(sink, &writer->regions, outline->region);
}

void segment_write_geojson(const WriteCall *call) {
    PolygonWriter writer = {.geojson.sink = call->sink};
    const PolygonOptions *options = call->options;
    if (!segment_open_level(call, &writer.regions) || !segment_fits_list(call->context, &writer.regions))
        return;
    stored_place_read(call->result, &writer.georeference);
    if (!options->pixels)
        writer.projection =
            projection_of_middle(&writer.georeference, writer.regions.width, writer.regions.height);
    if (writer.projection)
        survey_place(&writer);
    geojson_begin(&writer.geojson);
    OutlineTracer *tracer = outlines_open(call->context, &writer.regions,
                                          writer.projection ? CURVE_SPACING : 0, options->simplify);
    for (size_t id = 0; id < writer.regions.count && context_ok(call->context); id++) {
        Outline outline = outlines_get(tracer, id);
        write_polygon(&writer, &outline);
    }
    geojson_end(&writer.geojson);
    projection_close(writer.projection);
}

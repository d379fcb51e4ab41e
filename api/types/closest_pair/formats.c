#include "api/types/closest_pair/formats.h"

#include "api/types/points/formats.h"
#include "engine/closest_pair/closest_pair.h"
#include "engine/closest_pair/picture.h"
#include "engine/draw/paint.h"

static void write_facts(Sink *sink, const Result *result) {
    const int32_t *indices = result_data(result, "indices");
    sink_printf(sink, "\"indices\":[%d,%d],\"distance\":", indices[0], indices[1]);
    sink_json_number(sink, closest_pair_distance(result));
}

static void write_json(const WriteCall *call) {
    Points pair = closest_pair_points(call->result);
    sink_char(call->sink, '{');
    write_facts(call->sink, call->result);
    sink_text(call->sink, ",\"points\":");
    points_write_json(call->sink, &pair);
    sink_text(call->sink, "}\n");
}

static void write_geojson(const WriteCall *call) {
    Points pair = closest_pair_points(call->result);
    GeoJsonWriter writer;
    if (!points_begin_geojson(call, pair.dimensions, &writer))
        return;
    geojson_feature(&writer, "LineString");
    for (size_t end = 0; end < 2; end++) {
        sink_char(call->sink, end ? ',' : '[');
        geojson_position(&writer, pair.coordinates + 2 * end);
    }
    sink_char(call->sink, ']');
    geojson_properties(&writer);
    write_facts(call->sink, call->result);
    points_end_geojson(&writer);
}

static Drawing draw_pair(const WriteCall *call) {
    Plot plot = plot_of_job(call, call->loaded, NULL);
    return closest_pair_draw(call->context, &plot, call->result);
}

static void write_drawing(const WriteCall *call) {
    Drawing drawing = draw_pair(call);
    format_write_drawing(call, &drawing);
}

static Picture make_picture(const WriteCall *call) {
    Drawing drawing = draw_pair(call);
    return paint_drawing(call->context, &drawing);
}

static size_t picture_memory(const Result *result, const void *options) {
    return plot_write_memory(result, options) + closest_pair_draw_memory(plot_point_count(result));
}

// clang-format off
const Format closest_pair_formats[] = {
    {"json", "application/json", "The pair's indices, coordinates and distance.", true, .write = write_json},
    RASTER_FORMATS("The points, with the pair ringed and magnified.",
                   FORMAT_OPTIONS(plot_options, PlotOptions), .load = plot_load, .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = plot_cpu_ms)
    VECTOR_FORMATS("The points, with the pair ringed and magnified.",
                   FORMAT_OPTIONS(plot_options, PlotOptions), .load = plot_load, .write = write_drawing,
                   .memory = picture_memory)
    {"geojson", "application/geo+json", "A pair in the plane, as a line.", true, .write = write_geojson,
     .memory = points_geojson_memory},
    {0},
};
// clang-format on

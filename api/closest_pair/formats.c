#include "api/closest_pair/formats.h"

#include "api/points/formats.h"
#include "engine/closest_pair/closest_pair.h"
#include "engine/closest_pair/picture.h"

#include <stdio.h>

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

static void write_plot(const WriteCall *call, PlotFormat format) {
    char caption[NUMBER_TEXT_SIZE];
    snprintf(caption, sizeof caption, "%.4g apart", closest_pair_distance(call->result));
    PairPicture picture = {plot_of_job(call, NULL, format), call->result, caption};
    Drawing drawing = closest_pair_drawing(&picture);
    plot_write(call, &drawing, format);
}

static void write_png(const WriteCall *call) {
    write_plot(call, PLOT_PNG);
}

static void write_svg(const WriteCall *call) {
    write_plot(call, PLOT_SVG);
}

const Format closest_pair_formats[] = {
    {"json", "application/json", "The pair's indices, coordinates and distance.", true, .write = write_json},
    {"png", "image/png", "The points, with the pair ringed and magnified.", false, plot_options,
     sizeof(PlotOptions), write_png, plot_write_memory},
    {"svg", "image/svg+xml", "The same picture as vectors.", true, plot_options, sizeof(PlotOptions),
     write_svg, plot_write_memory},
    {"geojson", "application/geo+json", "A pair in the plane, as a line.", true, .write = write_geojson,
     .memory = points_geojson_memory},
    {0},
};

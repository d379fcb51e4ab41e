#include "api/points/formats.h"
#include "engine/closest_pair/closest_pair.h"
#include "engine/closest_pair/picture.h"

#include <stdio.h>

// The count of points from which a GPU is faster: see docs/closest-pair.md.
#define GPU_POINTS 3000

static void settle(void *params, Faults *faults) {
    points_settle(params, 2, faults);
}

static Estimate estimate(const void *params) {
    PointsSize size = points_size(params);
    return (Estimate){size.memory + ((size_t)1 << 20), closest_pair_memory(size.count, size.dimensions),
                      .prefers_gpu = size.count >= GPU_POINTS};
}

static const void *load(Context *context, const void *params) {
    const LoadedPoints *loaded = points_load(context, params, 2);
    if (loaded && loaded->in_degrees)
        context_warn(
            context, "planar_degrees",
            "longitude and latitude are taken as a plane, so the distance is in degrees and the pair "
            "may not be the closest on the ground; project the points first for that");
    return loaded;
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    closest_pair_find(context, &((const LoadedPoints *)loaded)->source, result);
}

static Points pair_of(const Result *result) {
    const Array *points = result_find(result, "points");
    return (Points){points->data, 2, (int)points->columns};
}

static double distance_of(const Result *result) {
    return *(const double *)result_data(result, "distance");
}

static json_t *summary(const Result *result) {
    const int32_t *indices = result_data(result, "indices");
    const int64_t *counts = result_data(result, "counts");
    return json_pack("{sI si s[ii] so}", "points", (json_int_t)counts[0], "dimensions",
                     pair_of(result).dimensions, "indices", indices[0], indices[1], "distance",
                     points_measure(distance_of(result)));
}

static void write_facts(Sink *sink, const Result *result) {
    const int32_t *indices = result_data(result, "indices");
    sink_printf(sink, "\"indices\":[%d,%d],\"distance\":", indices[0], indices[1]);
    sink_json_number(sink, distance_of(result));
}

static void write_json(const WriteCall *call) {
    Points pair = pair_of(call->result);
    sink_char(call->sink, '{');
    write_facts(call->sink, call->result);
    sink_text(call->sink, ",\"points\":");
    points_write_json(call->sink, &pair);
    sink_text(call->sink, "}\n");
}

static void write_geojson(const WriteCall *call) {
    Points pair = pair_of(call->result);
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
    snprintf(caption, sizeof caption, "%.4g apart", distance_of(call->result));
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

static const Format formats[] = {
    {"json", "application/json", "The pair's indices, coordinates and distance.", true, .write = write_json},
    {"png", "image/png", "The points, with the pair ringed and magnified.", false, plot_options,
     sizeof(PlotOptions), write_png, plot_write_memory},
    {"svg", "image/svg+xml", "The same picture as vectors.", true, plot_options, sizeof(PlotOptions),
     write_svg, plot_write_memory},
    {"geojson", "application/geo+json", "A pair in the plane, as a line.", true, .write = write_geojson,
     .memory = points_geojson_memory},
    {0},
};

static const PublicArray arrays[] = {
    {"indices", ARRAY_I32, "[2]", "The pair's indices, the lower first."},
    {"points", ARRAY_F64, "[2, dimensions]", "Their coordinates."},
    {"distance", ARRAY_F64, "[1]", "The distance between them; infinite if it is too large for a double."},
    {0},
};

static const Example examples[] = {
    {"Two thousand points in a disc", "{\"points\": {\"distribution\": \"ball\", \"count\": 2000}}"},
    {"A million points", "{\"points\": {\"distribution\": \"normal\", \"count\": 1000000}}"},
    {"A few points", "{\"points\": [[0, 0], [4, -1], [7, 2], [6, 6], [2, 7], [-1, 4], [3, 3], [3.3, 3.2]]}"},
    {"Points in space", "{\"points\": {\"distribution\": \"uniform\", \"count\": 5000, \"dimensions\": 3}}"},
    {0},
};

const JobType closest_pair_type = {
    .name = "closest_pair",
    .description = "Finds exactly the two points that are nearest each other, in the plane or in space.",
    .params = point_params,
    .params_size = sizeof(PointParams),
    .formats = formats,
    .arrays = arrays,
    .examples = examples,
    .writers_read_inputs = true,
    .settle = settle,
    .estimate = estimate,
    .load = load,
    .run = run,
    .summary = summary,
};

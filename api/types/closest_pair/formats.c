#include "api/types/closest_pair/formats.h"

#include "api/io/sink_items.h"
#include "api/types/points/groups.h"
#include "api/types/points/plots.h"
#include "api/types/points/write_geojson.h"
#include "api/types/points/write_json.h"
#include "engine/closest_pair/closest_pair.h"
#include "engine/closest_pair/picture.h"
#include "engine/draw/paint.h"
#include "engine/hull/group_picture.h"

static void write_facts(Sink *sink, ClosestPair pair) {
    if (pair.indices[0] < 0) {
        sink_text(sink, "\"indices\":null,\"distance\":null");
        return;
    }
    sink_printf(sink, "\"indices\":[%d,%d],\"distance\":", pair.indices[0], pair.indices[1]);
    sink_json_number(sink, pair.distance);
}

static void write_pair(const WriteCall *call, size_t group) {
    ClosestPair pair = closest_pair_of_group(call->result, group);
    write_facts(call->sink, pair);
    sink_text(call->sink, ",\"points\":");
    if (pair.indices[0] < 0)
        sink_text(call->sink, "null");
    else
        points_write_json(call->sink, &pair.ends);
}

typedef struct {
    const int32_t *neighbors;
    const double *distances; // NULL to write the neighbours themselves
    size_t columns;
} NeighborLists;

static char *write_list(const void *state, size_t point, char *out) {
    const NeighborLists *lists = state;
    out = point ? item_put(out, ",[", 2) : item_put(out, "[", 1);
    for (size_t first = point * lists->columns, at = first;
         at < first + lists->columns && lists->neighbors[at] >= 0; at++) {
        out = item_put(out, ",", at > first);
        if (!lists->distances)
            out = number_write_integer(out, lists->neighbors[at]);
        else
            out = isfinite(lists->distances[at]) ? number_write(out, lists->distances[at])
                                                 : item_put(out, "null", 4);
    }
    return item_put(out, "]", 1);
}

static void write_lists(Sink *sink, const char *key, const Array *neighbors, const double *distances) {
    NeighborLists lists = {neighbors->data, distances, neighbors->columns};
    sink_printf(sink, ",\"%s\":[", key);
    sink_items(sink, neighbors->rows, (neighbors->columns + 1) * (NUMBER_TEXT_SIZE + 1), write_list, &lists);
    sink_char(sink, ']');
}

static void write_json(const WriteCall *call) {
    groups_begin_json(call, write_pair);
    const Array *neighbors = result_find(call->result, "neighbors");
    if (neighbors) {
        write_lists(call->sink, "neighbors", neighbors, NULL);
        write_lists(call->sink, "distances", neighbors, result_data(call->result, "distances"));
    }
    sink_text(call->sink, "}\n");
}

static void write_row(const WriteCall *call, size_t group, const int64_t numbers[3], double distance) {
    groups_write_cell(call, group);
    for (int i = 0; i < 3; i++) {
        sink_integer(call->sink, numbers[i]);
        sink_char(call->sink, ',');
    }
    sink_number(call->sink, distance, NUMBER_EXACT);
    sink_char(call->sink, '\n');
}

static void write_pair_rows(const WriteCall *call) {
    size_t count = result_rows(call->result, "distance");
    for (size_t group = 0; group < count && sink_ok(call->sink); group++) {
        ClosestPair pair = closest_pair_of_group(call->result, group);
        if (pair.indices[0] >= 0)
            write_row(call, group, (int64_t[]){pair.indices[0], 1, pair.indices[1]}, pair.distance);
    }
}

static void write_neighbor_rows(const WriteCall *call, const Array *table) {
    const int32_t *neighbors = table->data, *groups = result_data(call->result, "groups");
    const double *distances = result_data(call->result, "distances");
    for (size_t at = 0; at < table->rows * table->columns && sink_ok(call->sink); at++) {
        int64_t point = (int64_t)(at / table->columns), rank = (int64_t)(at % table->columns) + 1;
        if (neighbors[at] >= 0)
            write_row(call, groups ? (size_t)groups[point] : 0, (int64_t[]){point, rank, neighbors[at]},
                      distances[at]);
    }
}

static void write_csv(const WriteCall *call) {
    const Array *neighbors = result_find(call->result, "neighbors");
    sink_printf(call->sink, "%sindex,rank,neighbor,distance\n", groups_in(call->result) ? "key," : "");
    if (neighbors)
        write_neighbor_rows(call, neighbors);
    else
        write_pair_rows(call);
}

static void write_geojson(const WriteCall *call) {
    GeoJsonWriter writer;
    if (!points_begin_geojson(call, closest_pair_points(call->result).dimensions, &writer))
        return;
    for (size_t group = 0, count = result_rows(call->result, "distance");
         group < count && sink_ok(call->sink); group++) {
        ClosestPair pair = closest_pair_of_group(call->result, group);
        if (pair.indices[0] < 0)
            pair.ends.count = 1; // a group of one point
        points_write_geometry(call, &writer, &pair.ends);
        geojson_properties(&writer);
        groups_write_key(call, group);
        write_facts(call->sink, pair);
    }
    points_end_geojson(&writer);
}

static Drawing draw_pair(const WriteCall *call) {
    Points ends = closest_pair_points(call->result);
    if (groups_in(call->result))
        return plot_groups(call, call->loaded, ends, NULL);
    Plot plot = plot_of_job(call, call->loaded, ((const PointParams *)call->params)->geodesic ? &ends : NULL);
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
    return plot_write_memory(result, options) + closest_pair_draw_memory(plot_point_count(result)) +
           (groups_in(result) ? groups_draw_memory(result_rows(result, "points")) : 0);
}

// clang-format off
const Format closest_pair_formats[] = {
    {"json", "application/json", "The pair's indices, coordinates and distance, and any neighbours.", true, .write = write_json},
    RASTER_FORMATS("The points, with the pair ringed and magnified.",
                   FORMAT_OPTIONS(plot_options, PlotOptions), .check = plot_check, .load = plot_load, .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = plot_cpu_ms)
    VECTOR_FORMATS("The points, with the pair ringed and magnified.",
                   FORMAT_OPTIONS(plot_options, PlotOptions), .load = plot_load, .write = write_drawing,
                   .memory = picture_memory)
    {"geojson", "application/geo+json", "A pair in the plane, as a line; one for each group.", true,
     .write = write_geojson, .memory = points_geojson_memory},
    {"csv", "text/csv", "A row for each neighbour of each point, or without neighbors for each pair.", true,
     .write = write_csv},
    {0},
};
// clang-format on

// Writes the regions, and which of them touch, as JSON.
#include "api/types/segment/writers.h"

// `key` includes its quotes, its colon and any comma before it.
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

static void write_number(Sink *sink, const char *key, double value) {
    sink_text(sink, key);
    sink_json_number(sink, value);
}

static void write_parent(Sink *sink, const Regions *regions, size_t id) {
    if (regions->parents)
        write_integer(sink, ",\"parent\":", regions->parents[id]);
    else if (regions->ancestors)
        sink_text(sink, ",\"parent\":null");
}

void segment_write_statistics(Sink *sink, const Regions *regions, size_t id) {
    write_integer(sink, "\"id\":", id);
    write_integer(sink, ",\"area\":", regions->areas[id]);
    write_numbers(sink, ",\"mean\":", regions->means + id * regions->bands, regions->bands);
    write_numbers(sink, ",\"stddev\":", regions->deviations + id * regions->bands, regions->bands);
    write_integer(sink, ",\"perimeter\":", regions->perimeters[id]);
    write_number(sink, ",\"compactness\":", regions_compactness(regions, id));
    if (regions->minima) {
        write_number(sink, ",\"elongation\":", regions->elongations[id]);
        write_numbers(sink, ",\"min\":", regions->minima + id * regions->bands, regions->bands);
        write_numbers(sink, ",\"max\":", regions->maxima + id * regions->bands, regions->bands);
        write_integer(sink, ",\"neighbors\":", regions->neighbors[id]);
    }
    write_parent(sink, regions, id);
    for (size_t index = 0; index < regions->index_count; index++) {
        sink_char(sink, ',');
        sink_json_string(sink, regions->indices[index].name);
        write_number(sink, ":", regions_index(regions, index, id));
    }
}

void segment_write_json(const WriteCall *call) {
    Regions regions;
    Sink *sink = call->sink;
    if (!segment_open_level(call, &regions) || !segment_fits_list(call->context, &regions))
        return;
    sink_printf(sink, "{\"width\":%zu,\"height\":%zu,\"regions\":[", regions.width, regions.height);
    for (size_t i = 0; i < regions.count && sink_ok(sink); i++) {
        sink_text(sink, i == 0 ? "\n{" : ",\n{");
        segment_write_statistics(sink, &regions, i);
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

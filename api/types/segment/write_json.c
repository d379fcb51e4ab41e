// Writes the regions, and which of them touch, as JSON.
#include "api/types/segment/writers.h"

bool segment_fits_text(Context *context, const Regions *regions) {
    return regions->count <= SEGMENT_MAX_TEXT_REGIONS ||
           context_fail(context, STATUS_TOO_LARGE,
                        "there are %zu regions, and the limit for text is %d; ask for safetensors, npy or "
                        "tiff, or raise scale",
                        regions->count, SEGMENT_MAX_TEXT_REGIONS);
}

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

void segment_write_statistics(Sink *sink, const Regions *regions, size_t id) {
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

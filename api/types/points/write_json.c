#include "api/types/points/write_json.h"

void points_write_indices(Sink *sink, const uint32_t *indices, size_t rows, size_t columns) {
    sink_char(sink, '[');
    for (size_t row = 0; row < rows && sink_ok(sink); row++) {
        sink_text(sink, row ? "," : "");
        if (columns)
            points_write_indices(sink, indices + row * columns, columns, 0);
        else
            sink_integer(sink, indices[row]);
    }
    sink_char(sink, ']');
}

void points_write_json(Sink *sink, const Points *points) {
    const double *value = points->coordinates;
    sink_char(sink, '[');
    for (uint32_t i = 0; i < points->count && sink_ok(sink); i++) {
        sink_text(sink, i ? ",[" : "[");
        for (int axis = 1; axis <= points->dimensions; axis++) {
            sink_json_number(sink, *value++);
            sink_char(sink, axis < points->dimensions ? ',' : ']');
        }
    }
    sink_char(sink, ']');
}

json_t *points_measure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

#include "api/formats/arrays/safetensors.h"

#include "api/io/text.h"

// The format allows no padding between arrays. Those of the widest type come first, which keeps all aligned.
static size_t offset_of(const Result *result, int index) {
    size_t offset = 0, width = array_type_size(result->arrays[index].type);
    for (int i = 0; i < result->count; i++) {
        size_t other = array_type_size(result->arrays[i].type);
        if (other > width || (other == width && i < index))
            offset += array_bytes(&result->arrays[i]);
    }
    return offset;
}

static char *make_header(const Result *result, const ResultLabel *label) {
    Text text;
    Sink *sink = text_open(&text);
    sink_printf(sink,
                "{\"__metadata__\":{\"sprawl\":\"" SAFETENSORS_LAYOUT "\",\"type\":\"%s\",\"digest\":\"%s\"}",
                label->type, label->digest);
    for (int i = 0; i < result->count; i++) {
        const Array *array = &result->arrays[i];
        sink_printf(sink, ",\"%s\":{\"dtype\":\"%s\",\"shape\":[%zu", array->name,
                    safetensors_dtype(array->type), array->rows);
        if (array->columns)
            sink_printf(sink, ",%zu", array->columns);
        size_t offset = offset_of(result, i);
        sink_printf(sink, "],\"data_offsets\":[%zu,%zu]}", offset, offset + array_bytes(array));
    }
    sink_char(sink, '}');
    while (sink_size(sink) % 8 != 0)
        sink_char(sink, ' ');
    return text_close(&text);
}

void safetensors_write_header(Sink *sink, const Result *result, const ResultLabel *label) {
    char *header = make_header(result, label);
    uint64_t length = strlen(header);
    sink_write(sink, &length, sizeof length);
    sink_write(sink, header, length);
    free(header);
}

void safetensors_write(Sink *sink, const Result *result, const ResultLabel *label) {
    safetensors_write_header(sink, result, label);
    for (size_t width = 8; width > 0; width /= 2)
        for (const Array *array = result->arrays; array < result->arrays + result->count; array++)
            if (array_type_size(array->type) == width)
                sink_write(sink, array->data, array_bytes(array));
}

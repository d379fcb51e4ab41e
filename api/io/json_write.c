#include "api/io/json.h"
#include "api/io/text.h"

#include <math.h>

#define MAX_INDENTED_DEPTH 64

// `depth` is the level of indentation. A negative depth writes everything on one line.
static void write_value(Sink *sink, const json_t *value, int depth);

static void start_line(Sink *sink, int depth) {
    if (depth >= 0)
        sink_printf(sink, "\n%*s", 2 * (depth < MAX_INDENTED_DEPTH ? depth : MAX_INDENTED_DEPTH), "");
}

static void write_object(Sink *sink, const json_t *object, int depth) {
    int inner = depth < 0 ? depth : depth + 1;
    const char *key, *separator = "";
    json_t *member;
    sink_char(sink, '{');
    json_object_foreach ((json_t *)object, key, member) {
        sink_text(sink, separator);
        start_line(sink, inner);
        sink_json_string(sink, key);
        sink_text(sink, depth < 0 ? ":" : ": ");
        write_value(sink, member, inner);
        separator = ",";
    }
    if (*separator)
        start_line(sink, depth);
    sink_char(sink, '}');
}

static void write_array(Sink *sink, const json_t *array, int depth) {
    sink_char(sink, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i > 0)
            sink_text(sink, depth < 0 ? "," : ", ");
        write_value(sink, json_array_get(array, i), depth);
    }
    sink_char(sink, ']');
}

static void write_real(Sink *sink, double value) {
    if (value == 0 && signbit(value))
        sink_text(sink, "-0.0"); // "-0" would be read back as the integer 0
    else if (fabs(value) <= 0x1p53 && value == floor(value))
        sink_integer(sink, (int64_t)value);
    else
        sink_json_number(sink, value);
}

static void write_value(Sink *sink, const json_t *value, int depth) {
    if (json_is_object(value))
        write_object(sink, value, depth);
    else if (json_is_array(value))
        write_array(sink, value, depth);
    else if (json_is_string(value))
        sink_json_string(sink, json_string_value(value));
    else if (json_is_integer(value))
        sink_integer(sink, json_integer_value(value));
    else if (json_is_real(value))
        write_real(sink, json_real_value(value));
    else
        sink_text(sink, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
}

void json_write(Sink *sink, const json_t *value) {
    write_value(sink, value, -1);
}

void json_write_indented(Sink *sink, const json_t *value) {
    write_value(sink, value, 0);
}

char *json_text(const json_t *value) {
    Text text;
    json_write(text_open(&text), value);
    return text_close(&text);
}

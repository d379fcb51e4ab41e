#include "api/json.h"

#include "api/text.h"

#include <math.h>
#include <xxhash.h>

static bool starts_with(const char *text, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

static json_t *load(const char *text, size_t size, json_error_t *error) {
    size_t flags = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    json_t *value = json_loadb(text, size, flags, error);
    // JavaScript writes 1e20 as plain digits, which are too many for Jansson's integers.
    if (!value && json_error_code(error) == json_error_numeric_overflow)
        value = json_loadb(text, size, flags | JSON_DECODE_INT_AS_REAL, error);
    return value;
}

json_t *json_parse(const char *text, size_t size, Problem *problem) {
    if (size == 0) {
        problem_set(problem, 400, "malformed_json",
                    "the request is empty: expected JSON at line 1, column 1");
        return NULL;
    }
    if (starts_with(text, size, "\xff\xfe") || starts_with(text, size, "\xfe\xff")) {
        problem_set(problem, 400, "malformed_json",
                    "the request is UTF-16 (line 1, column 1): save it as UTF-8");
        return NULL;
    }
    size_t mark = starts_with(text, size, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t error;
    json_t *value = load(text + mark, size - mark, &error);
    if (value)
        return value;
    const char *cause = error.text;
    if (json_error_code(&error) == json_error_null_character)
        cause = "a string may not hold \\u0000";
    else if (json_error_code(&error) == json_error_invalid_utf8)
        cause = "the text is not UTF-8";
    problem_set(problem, 400, "malformed_json", "the request is not valid JSON at line %d, column %d: %s",
                error.line, error.column, cause);
    return NULL;
}

size_t json_parse_memory(const char *text, size_t size) {
    // The heap that Jansson takes for what each character begins. Text is held four times over: as it
    // came, in the lexer, as a string and decoded.
    static const uint16_t cost[256] = {['{'] = 256, ['['] = 176, [':'] = 160, [','] = 64, ['"'] = 40};
    size_t total = 5 * size;
    for (size_t i = 0; i < size; i++)
        total += cost[(unsigned char)text[i]];
    return total;
}

json_t *json_constant(const char *text) {
    json_error_t error;
    json_t *value = load(text, strlen(text), &error);
    if (!value) {
        fprintf(stderr, "sprawl: built-in JSON is malformed (%s): %.200s\n", error.text, text);
        abort();
    }
    return value;
}

// A depth below 0 is the compact form.
static void write_value(Sink *sink, const json_t *value, int depth);

static void start_line(Sink *sink, int depth) {
    if (depth >= 0)
        sink_printf(sink, "\n%*s", depth < 64 ? 2 * depth : 128, "");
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

json_t *json_lossy_string(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *ascii = copy_text(text);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c >= 0x80)
            *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

uint64_t json_hash(const json_t *value) {
    if (json_is_number(value)) {
        double number = json_number_value(value);
        return XXH3_64bits(&number, sizeof number);
    }
    uint64_t hash = value ? (uint64_t)json_typeof(value) : JSON_NULL;
    if (json_is_string(value))
        return hash_text(json_string_value(value), hash);
    for (size_t i = 0; i < json_array_size(value); i++) {
        uint64_t item = json_hash(json_array_get(value, i));
        hash = XXH3_64bits_withSeed(&item, sizeof item, hash);
    }
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        hash += hash_text(key, json_hash(member));
    return hash;
}

#include "api/request/body.h"

#include "api/io/json.h"
#include "api/io/slice.h"

// A long string is held as it came, in Jansson's lexer (whose buffer doubles), as a value, and decoded.
#define TEXT_COPIES 5

json_t *json_parse(const char *text, size_t size, Problem *problem) {
    if (size == 0) {
        problem_set(problem, 400, "malformed_json",
                    "the request is empty: expected JSON at line 1, column 1");
        return NULL;
    }
    Slice body = {text, text + size};
    if (slice_starts(body, "\xff\xfe") || slice_starts(body, "\xfe\xff")) {
        problem_set(problem, 400, "malformed_json",
                    "the request is UTF-16 (line 1, column 1): save it as UTF-8");
        return NULL;
    }
    body = slice_without_mark(body);
    json_error_t error;
    json_t *value = json_read(body.at, slice_size(body), &error);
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
    // Each of these characters begins a value or a member, for which Jansson allocates this many bytes.
    static const uint16_t cost[256] = {['{'] = 256, ['['] = 176, [':'] = 160, [','] = 64, ['"'] = 40};
    size_t total = TEXT_COPIES * size;
    for (size_t i = 0; i < size; i++)
        total += cost[(unsigned char)text[i]];
    return total;
}

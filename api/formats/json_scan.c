#include "api/formats/json_scan.h"

#include "api/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

JsonScan json_scan_open(const void *text, size_t size) {
    const char *start = text, *end = start + size;
    if (size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0)
        start += 3;
    return (JsonScan){.start = start, .at = start, .end = end};
}

bool json_scan_fail(JsonScan *scan, const char *expected) {
    if (!scan->expected)
        scan->expected = expected;
    return false;
}

char json_scan_peek(JsonScan *scan) {
    for (; !scan->expected && scan->at < scan->end; scan->at++)
        if (*scan->at != ' ' && *scan->at != '\n' && *scan->at != '\r' && *scan->at != '\t')
            return *scan->at;
    return '\0';
}

static bool take(JsonScan *scan, char character) {
    bool is_next = json_scan_peek(scan) == character;
    scan->at += is_next;
    return is_next;
}

static bool next_in(JsonScan *scan, bool *first, bool is_array) {
    if (*first && !take(scan, is_array ? '[' : '{'))
        return json_scan_fail(scan, is_array ? "an array" : "an object");
    if (*first && ++scan->depth > JSON_SCAN_MAX_DEPTH)
        return json_scan_fail(scan, "no more than 64 levels of nesting");
    if (take(scan, is_array ? ']' : '}')) {
        scan->depth--;
        return false;
    }
    if (!*first && !take(scan, ','))
        return json_scan_fail(scan, is_array ? "',' or ']'" : "',' or '}'");
    *first = false;
    return true;
}

bool json_scan_item(JsonScan *scan, bool *first) {
    return next_in(scan, first, true);
}

bool json_scan_member(JsonScan *scan, bool *first, char *key, size_t room) {
    return next_in(scan, first, false) && json_scan_string(scan, key, room) &&
           (take(scan, ':') || json_scan_fail(scan, "':'"));
}

bool json_scan_string(JsonScan *scan, char *text, size_t room) {
    size_t length = 0;
    text[0] = '\0';
    if (!take(scan, '"'))
        return json_scan_fail(scan, "a string");
    for (bool escaped = false; scan->at < scan->end && (escaped || *scan->at != '"'); scan->at++) {
        if (escaped && *scan->at == '/' && length > 0 && text[length - 1] == '\\')
            length--;
        escaped = !escaped && *scan->at == '\\';
        if (length + 1 < room)
            text[length++] = *scan->at;
    }
    text[length] = '\0';
    return take(scan, '"') || json_scan_fail(scan, "the end of a string");
}

bool json_scan_number(JsonScan *scan, double *value) {
    const char *end = json_scan_peek(scan) ? number_read(scan->at, scan->end, value) : NULL;
    if (!end || !isfinite(*value))
        return json_scan_fail(scan, end ? "a finite number" : "a number");
    scan->at = end;
    return true;
}

// NaN is let through where it is only passed over: Python writes it.
static bool skip_word(JsonScan *scan) {
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t length = strlen(words[i]);
        if ((size_t)(scan->end - scan->at) >= length && memcmp(scan->at, words[i], length) == 0) {
            scan->at += length;
            return true;
        }
    }
    double number;
    const char *end = number_read(scan->at, scan->end, &number);
    scan->at = end ? end : scan->at;
    return end || json_scan_fail(scan, "a value");
}

bool json_scan_skip(JsonScan *scan) {
    char next = json_scan_peek(scan), ignored[1];
    bool first = true;
    if (next == '[')
        while (json_scan_item(scan, &first))
            json_scan_skip(scan);
    else if (next == '{')
        while (json_scan_member(scan, &first, ignored, sizeof ignored))
            json_scan_skip(scan);
    else if (next == '"')
        json_scan_string(scan, ignored, sizeof ignored);
    else if (!scan->expected)
        skip_word(scan);
    return !scan->expected;
}

bool json_scan_finish(JsonScan *scan) {
    json_scan_peek(scan);
    return scan->at == scan->end ? !scan->expected : json_scan_fail(scan, "the end of the file");
}

void json_scan_describe(const JsonScan *scan, char *text, size_t room) {
    size_t line = 1;
    const char *line_start = scan->start;
    for (const char *at = scan->start; at < scan->at; at++) {
        line += *at == '\n';
        line_start = *at == '\n' ? at + 1 : line_start;
    }
    snprintf(text, room, "line %zu, column %td: expected %s", line, scan->at - line_start + 1,
             scan->expected);
}

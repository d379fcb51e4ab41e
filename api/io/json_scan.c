#include "api/io/json_scan.h"

#include "api/io/number.h"
#include "api/io/slice.h"
#include "kernels/math/math.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// Only keys and names are decoded. Jansson's memory is outside the job's budget, so their size is bounded.
#define MAX_DECODED_STRING 65536
#define SHORT_KEY_SIZE 32

JsonScan json_scan_open(const void *text, size_t size) {
    Slice json = slice_without_mark((Slice){text, (const char *)text + size});
    return (JsonScan){.start = json.at, .at = json.at, .end = json.end};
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

// Passes over a string without decoding it. Returns whether it has any escape.
static bool skip_string(JsonScan *scan) {
    if (!take(scan, '"'))
        return json_scan_fail(scan, "a string");
    bool has_escapes = false;
    const char *at = scan->at;
    for (; at < scan->end && *at != '"'; at++) {
        if (*at == '\\' && at + 1 < scan->end) {
            has_escapes = true;
            at++;
        }
    }
    scan->at = at;
    return (take(scan, '"') || json_scan_fail(scan, "the end of a string")) && has_escapes;
}

static void copy_cut(char *text, size_t room, const char *from, size_t length) {
    length = length < room ? length : room - 1;
    memcpy(text, from, length);
    text[length] = '\0';
}

// Jansson decodes the string that runs from `quote` up to the scan's position.
static bool decode_string(JsonScan *scan, const char *quote, char *text, size_t room) {
    size_t size = (size_t)(scan->at - quote);
    json_t *string = size <= MAX_DECODED_STRING ? json_loadb(quote, size, JSON_DECODE_ANY, NULL) : NULL;
    if (!string) {
        scan->at = quote;
        return json_scan_fail(scan, size <= MAX_DECODED_STRING ? "a string of valid escapes and UTF-8"
                                                               : "a shorter string");
    }
    copy_cut(text, room, json_string_value(string), json_string_length(string));
    json_decref(string);
    return true;
}

bool json_scan_string(JsonScan *scan, char *text, size_t room) {
    text[0] = '\0';
    json_scan_peek(scan);
    const char *quote = scan->at;
    if (skip_string(scan))
        return decode_string(scan, quote, text, room);
    if (!scan->expected)
        copy_cut(text, room, quote + 1, (size_t)(scan->at - quote) - 2);
    return !scan->expected;
}

static bool take_colon(JsonScan *scan) {
    return take(scan, ':') || json_scan_fail(scan, "':'");
}

bool json_scan_member(JsonScan *scan, bool *first, char *key, size_t room) {
    return next_in(scan, first, false) && json_scan_string(scan, key, room) && take_colon(scan);
}

bool json_scan_number(JsonScan *scan, double *value) {
    const char *end = json_scan_peek(scan) ? number_read(scan->at, scan->end, value) : NULL;
    if (!end || !isfinite(*value))
        return json_scan_fail(scan, end ? "a finite number" : "a number");
    scan->at = end;
    return true;
}

// Passes over true, false, null or a number. Python writes NaN and Infinity, which are not JSON, but they do
// no harm in a value that is not used.
static bool skip_word(JsonScan *scan) {
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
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

static bool skip_key(JsonScan *scan, bool *first) {
    if (!next_in(scan, first, false))
        return false;
    skip_string(scan);
    return take_colon(scan);
}

bool json_scan_skip(JsonScan *scan) {
    char next = json_scan_peek(scan);
    bool first = true;
    if (next == '[')
        while (json_scan_item(scan, &first))
            json_scan_skip(scan);
    else if (next == '{')
        while (skip_key(scan, &first))
            json_scan_skip(scan);
    else if (next == '"')
        skip_string(scan);
    else if (!scan->expected)
        skip_word(scan);
    return !scan->expected;
}

// The search for the word spares most files a scan of all of their text.
bool json_scan_has_member(JsonScan scan, const char *key) {
    char own[SHORT_KEY_SIZE];
    snprintf(own, sizeof own, "\"%s\"", key);
    if (!memmem(scan.at, (size_t)(scan.end - scan.at), own, strlen(own)))
        return false;
    for (bool first = true; json_scan_member(&scan, &first, own, sizeof own); json_scan_skip(&scan))
        if (strcmp(own, key) == 0)
            return true;
    return false;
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

// Reads JSON in place, a value at a time, for bulk geometry that Jansson would hold at 77 times its size.
//
//     for (bool first = true; json_scan_item(scan, &first);) ...read or skip one value...
//
// An error is sticky: after it every call returns false, so loops end by themselves.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define JSON_SCAN_MAX_DEPTH 64

// Copy one to come back to a place later.
typedef struct {
    const char *start, *at, *end;
    const char *expected; // what should have stood at `at`; NULL while all is well
    int depth;
} JsonScan;

JsonScan json_scan_open(const void *text, size_t size); // passes over a UTF-8 byte-order mark

// The first character of the next value; NUL at the end or after an error.
char json_scan_peek(JsonScan *scan);

// Moves to an array's next item, or past its end. `first` must start true.
bool json_scan_item(JsonScan *scan, bool *first);

// The same for an object, leaving the scan at the member's value. Keys are read as json_scan_string does.
bool json_scan_member(JsonScan *scan, bool *first, char *key, size_t room);

// Escapes are left as they are, apart from "\/", and what does not fit is cut.
bool json_scan_string(JsonScan *scan, char *text, size_t room);

bool json_scan_number(JsonScan *scan, double *value); // only finite ones
bool json_scan_skip(JsonScan *scan);
bool json_scan_finish(JsonScan *scan); // fails unless nothing is left

// Records that something else should have stood here. Returns false.
bool json_scan_fail(JsonScan *scan, const char *expected);

// Such as "line 3, column 7: expected a number".
void json_scan_describe(const JsonScan *scan, char *text, size_t room);

// Reads JSON in place, one value at a time. It is for bulk geometry, where Jansson would take up to 77 times
// the size of the text. simdjson is faster, but it first indexes all of the text. That raises the peak memory
// by 40 to 120%, and a look at the first points of a large file would have to go through the whole of it.
//
//     for (bool first = true; json_scan_item(scan, &first);) ...read or skip one value...
//
// An error is sticky. After one, every call returns false, so loops end by themselves.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define JSON_SCAN_MAX_DEPTH 64

// A position in the text. Keep a copy of it to come back later.
typedef struct {
    const char *start, *at, *end;
    const char *expected; // after an error, what should have stood at `at`; otherwise NULL
    int depth;
} JsonScan;

JsonScan json_scan_open(const void *text, size_t size); // passes over a UTF-8 byte-order mark

// Returns the first character of the next value, or NUL at the end of the text or after an error.
char json_scan_peek(JsonScan *scan);

// Moves to an array's next item. After the last, it moves past the array and returns false. `first` must
// start as true.
bool json_scan_item(JsonScan *scan, bool *first);

// The same for an object. It reads the member's key, and leaves the scan at its value.
bool json_scan_member(JsonScan *scan, bool *first, char *key, size_t room);

// Reads a string and decodes its escapes. What does not fit in `room` is cut off.
bool json_scan_string(JsonScan *scan, char *text, size_t room);

bool json_scan_number(JsonScan *scan, double *value); // fails unless the number is finite
bool json_scan_skip(JsonScan *scan);                  // passes over one value of any kind
bool json_scan_finish(JsonScan *scan);                // fails if any text is left

// Whether the object at the scan has a member with this key, which must be short and need no escape.
bool json_scan_has_member(JsonScan scan, const char *key);

// Records that `expected` should have stood here. Always returns false.
bool json_scan_fail(JsonScan *scan, const char *expected);

// Puts the error in words, such as "line 3, column 7: expected a number".
void json_scan_describe(const JsonScan *scan, char *text, size_t room);

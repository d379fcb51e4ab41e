// The values by which points are grouped, numbered in order of first appearance.
#pragma once

#include "api/io/json_scan.h"
#include "api/io/slice.h"
#include "kernels/runtime/context.h"

#define KEY_MAX_BYTES 255

// It starts zeroed, and its arrays are in the arena.
typedef struct {
    char *text;       // a JSON list of the keys
    uint32_t *starts; // where each begins in it, and one more; a comma or the bracket comes before the next
    uint32_t count;
    uint32_t current; // the key that was taken last

    size_t text_room;
    uint32_t *slots, slot_count; // a hash table of the keys' numbers
} PointKeys;

// Each makes a value the current key, and returns false on failure. The message continues "The file ...".
bool keys_take_null(Context *context, PointKeys *keys);
bool keys_take_number(Context *context, PointKeys *keys, double value); // NaN is null
bool keys_take_json(Context *context, PointKeys *keys, JsonScan *scan);

// Text that is not UTF-8 is taken for Windows-1252. In a table's cell, nothing is null and two quotes are
// one.
bool keys_take_text(Context *context, PointKeys *keys, Slice text, bool is_cell);

static inline Slice keys_json(const char *text, const uint32_t *starts, size_t key) {
    return (Slice){text + starts[key], text + starts[key + 1] - 1};
}

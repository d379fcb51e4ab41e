// A key is known by its text as JSON, so 7 and 7.0 are one key, and "7" another.
#include "api/formats/points/keys.h"

#include "api/io/number.h"
#include "kernels/points/groups.h"

#include <stdio.h>
#include <unistr.h>
#include <xxhash.h>

enum {
    FIRST_SLOTS = 64,
    LONGEST_ESCAPE = 6,
    MAX_TEXT_MB = 1024,
};

static uint32_t *slot_of(const PointKeys *keys, Slice json) {
    uint32_t slot = (uint32_t)XXH3_64bits(json.at, slice_size(json));
    for (;; slot++) {
        uint32_t *held = &keys->slots[slot & (keys->slot_count - 1)];
        if (*held == POINT_NONE)
            return held;
        Slice known = keys_json(keys->text, keys->starts, *held);
        if (slice_size(known) == slice_size(json) && memcmp(known.at, json.at, slice_size(json)) == 0)
            return held;
    }
}

// The table is never more than half full.
static bool double_slots(Context *context, PointKeys *keys) {
    keys->slot_count = MAX(2 * keys->slot_count, FIRST_SLOTS);
    keys->starts = context_resize(context, keys->starts, keys->count + (keys->count > 0),
                                  keys->slot_count / 2 + 1, sizeof(uint32_t));
    context_free(context, keys->slots);
    keys->slots = context_alloc_filled(context, keys->slot_count, sizeof(uint32_t), 0xff);
    if (!keys->slots)
        return false;
    keys->starts[0] = 1;
    for (uint32_t key = 0; key < keys->count; key++)
        *slot_of(keys, keys_json(keys->text, keys->starts, key)) = key;
    return true;
}

static bool append(Context *context, PointKeys *keys, Slice json) {
    size_t start = keys->starts[keys->count], end = start + slice_size(json) + 1;
    if (keys->count == POINT_GROUPS_MAX || end > (size_t)MAX_TEXT_MB << 20)
        return context_fail(context, STATUS_TOO_LARGE,
                            "has more than the limit of %d groups, or of %d MB in their keys",
                            POINT_GROUPS_MAX, MAX_TEXT_MB);
    if (end > keys->text_room) {
        keys->text_room = 2 * end;
        keys->text = context_resize(context, keys->text, keys->count ? start : 0, keys->text_room, 1);
    }
    if (!keys->text)
        return false;
    keys->text[start - 1] = keys->count ? ',' : '[';
    memcpy(keys->text + start, json.at, slice_size(json));
    keys->text[end - 1] = ']';
    keys->starts[++keys->count] = (uint32_t)end;
    return true;
}

static bool take(Context *context, PointKeys *keys, Slice json) {
    if (context->status != STATUS_OK || (2 * keys->count == keys->slot_count && !double_slots(context, keys)))
        return false;
    uint32_t *slot = slot_of(keys, json);
    if (*slot == POINT_NONE) {
        if (!append(context, keys, json))
            return false;
        *slot = keys->count - 1;
    }
    keys->current = *slot;
    return true;
}

bool keys_take_null(Context *context, PointKeys *keys) {
    return take(context, keys, slice_of("null"));
}

bool keys_take_number(Context *context, PointKeys *keys, double value) {
    if (!isfinite(value))
        return keys_take_null(context, keys);
    char text[NUMBER_TEXT_SIZE];
    bool is_whole = fabs(value) < 0x1p63 && value == floor(value);
    return take(
        context, keys,
        (Slice){text, is_whole ? number_write_integer(text, (int64_t)value) : number_write(text, value)});
}

// Windows-1252 is Latin-1 but for these, from 0x80 on. A key cannot hold a zero byte.
static unsigned character_of(unsigned char byte) {
    static const uint16_t own[] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                   0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                   0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    const unsigned first = 0x80, replacement = 0xfffd;
    return byte >= first && byte - first < COUNT_OF(own) ? own[byte - first] : byte ? byte : replacement;
}

bool keys_take_text(Context *context, PointKeys *keys, Slice text, bool is_cell) {
    if (is_cell && text.at == text.end)
        return keys_take_null(context, keys);
    if (slice_size(text) > KEY_MAX_BYTES)
        return context_fail(context, STATUS_TOO_LARGE,
                            "has a value for \"group_by\" that is longer than the limit of %d bytes",
                            KEY_MAX_BYTES);
    bool is_utf8 = !u8_check((const uint8_t *)text.at, slice_size(text));
    char json[LONGEST_ESCAPE * KEY_MAX_BYTES + 3] = "\"", *end = json + 1;
    for (; text.at < text.end; text.at++) {
        unsigned char byte = (unsigned char)*text.at;
        text.at += is_cell && slice_starts(text, "\"\"");
        if (byte == '"' || byte == '\\')
            *end++ = '\\';
        if (byte < ' ' || (byte > '~' && !is_utf8))
            end += snprintf(end, LONGEST_ESCAPE + 1, "\\u%04x", character_of(byte));
        else
            *end++ = (char)byte;
    }
    *end++ = '"';
    return take(context, keys, (Slice){json, end});
}

// An id may have more digits than a double.
static bool is_long_integer(Slice text) {
    const size_t exact_digits = 15;
    text.at += *text.at == '-';
    bool is_one = slice_size(text) > exact_digits && slice_size(text) <= KEY_MAX_BYTES && *text.at != '0';
    for (; is_one && text.at < text.end; text.at++)
        is_one = *text.at >= '0' && *text.at <= '9';
    return is_one;
}

bool keys_take_json(Context *context, PointKeys *keys, JsonScan *scan) {
    char first = json_scan_peek(scan), text[KEY_MAX_BYTES + 2 * LONGEST_ESCAPE];
    if (first == '"')
        return json_scan_string(scan, text, sizeof text) &&
               keys_take_text(context, keys, slice_of(text), false);
    if (first == '[' || first == '{')
        return json_scan_fail(scan, "a string, a number, true, false or null, for \"group_by\"");
    Slice word = {scan->at};
    if (!json_scan_skip(scan))
        return false;
    word.end = scan->at;
    double number;
    bool is_number = !is_long_integer(word) && slice_number(word, &number);
    return is_number ? keys_take_number(context, keys, number) : take(context, keys, word);
}

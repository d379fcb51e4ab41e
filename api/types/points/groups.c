#include "api/types/points/groups.h"

#include "api/formats/points/keys.h"
#include "kernels/math/math.h"

#include <stdio.h>

#define NAME_SIZE (3 * KEY_MAX_BYTES + 1) // a byte that was not UTF-8 may have become three

size_t groups_in(const Result *result) {
    return MAX(result_rows(result, "key_starts"), 1) - 1;
}

json_t *groups_summary(const Result *result) {
    return groups_in(result) ? json_integer((json_int_t)groups_in(result)) : NULL;
}

static Slice key_of(const Result *result, size_t group) {
    return keys_json(result_data(result, "keys"), result_data(result, "key_starts"), group);
}

// Returns whether the key is a string.
static bool spell_key(Slice key, char name[NAME_SIZE]) {
    JsonScan scan = json_scan_open(key.at, slice_size(key));
    if (*key.at == '"')
        return json_scan_string(&scan, name, NAME_SIZE);
    snprintf(name, NAME_SIZE, "%.*s", (int)slice_size(key), key.at);
    return false;
}

void groups_write_key(const WriteCall *call, size_t group) {
    if (!groups_in(call->result))
        return;
    Slice key = key_of(call->result, group);
    sink_text(call->sink, "\"key\":");
    sink_write(call->sink, key.at, slice_size(key));
    sink_char(call->sink, ',');
}

void groups_begin_json(const WriteCall *call, void (*write)(const WriteCall *call, size_t group)) {
    size_t count = groups_in(call->result);
    sink_text(call->sink, count ? "{\"groups\":[" : "{");
    if (count == 0)
        write(call, 0);
    for (size_t group = 0; group < count && sink_ok(call->sink); group++) {
        sink_char(call->sink, '{');
        groups_write_key(call, group);
        write(call, group);
        sink_text(call->sink, group + 1 < count ? "}," : "}]");
    }
}

// A spreadsheet would run text that begins like a formula, unless an apostrophe comes first.
static void write_text_cell(Sink *sink, const char *text) {
    double number;
    bool is_formula = text[0] && strchr("=+-@\t\r", text[0]) && !slice_number(slice_of(text), &number);
    sink_text(sink, is_formula ? "\"'" : "\"");
    for (; *text; text++) {
        if (*text == '"')
            sink_char(sink, '"');
        sink_char(sink, *text);
    }
    sink_char(sink, '"');
}

void groups_write_cell(const WriteCall *call, size_t group) {
    if (!groups_in(call->result))
        return;
    char name[NAME_SIZE];
    if (spell_key(key_of(call->result, group), name))
        write_text_cell(call->sink, name);
    else if (strcmp(name, "null") != 0)
        sink_text(call->sink, name);
    sink_char(call->sink, ',');
}

const char *const *groups_names(Context *context, const Result *result, size_t most) {
    size_t count = groups_in(result);
    if (count == 0 || count > most)
        return NULL;
    const char **names = CONTEXT_NEW_HOST(context, const char *, count);
    char *texts = context_alloc_host(context, count, NAME_SIZE);
    for (size_t group = 0; texts && group < count; group++) {
        names[group] = texts + group * NAME_SIZE;
        spell_key(key_of(result, group), texts + group * NAME_SIZE);
    }
    return texts ? names : NULL;
}

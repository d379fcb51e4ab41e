#include "server/system/log.h"

#include "api/io/json.h"
#include "api/io/text.h"
#include "server/system/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

static bool as_json;

void log_use_json(bool json) {
    as_json = json;
}

static bool is_bare_word(const char *text) {
    for (const char *c = text; *c; c++) {
        if (*c <= ' ' || *c > '~' || strchr("\"=\\", *c))
            return false;
    }
    return text[0] != '\0';
}

static void write_text(Sink *line, const char *time, const char *level, const char *event, json_t *fields) {
    sink_printf(line, "%s %s %s", time, level, event);
    const char *key;
    json_t *value;
    json_object_foreach (fields, key, value) {
        if (json_is_null(value))
            continue;
        sink_printf(line, " %s=", key);
        if (json_is_string(value) && is_bare_word(json_string_value(value)))
            sink_text(line, json_string_value(value));
        else
            json_write(line, value);
    }
}

static void write_json(Sink *line, const char *time, const char *level, const char *event, json_t *fields) {
    json_t *object = json_pack("{ss ss ss}", "time", time, "level", level, "event", event);
    json_object_update(object, fields);
    json_write(line, object);
    json_decref(object);
}

// JSON leaves these characters as they are, but terminals obey them, and some readers of logs take them for
// the end of a line: DEL and the C1 controls, the line and paragraph separators, and the marks of direction.
static bool needs_escape(uint32_t character) {
    return (character >= 0x7f && character <= 0x9f) || character == 0x61c || character == 0x200e ||
           character == 0x200f || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

// Such characters can only be inside a quoted string, where an escape means the same.
static void write_escaped(Sink *sink, const char *line) {
    for (const char *end = strchr(line, '\0'); line < end;) {
        ucs4_t character;
        size_t length = (size_t)u8_mbtouc(&character, (const uint8_t *)line, (size_t)(end - line));
        if (needs_escape(character))
            sink_printf(sink, "\\u%04x", character);
        else
            sink_write(sink, line, length);
        line += length;
    }
}

void log_event(const char *level, const char *event, json_t *fields) {
    char time[TIMESTAMP_SIZE];
    clock_format(clock_now(), time);

    Text text;
    (as_json ? write_json : write_text)(text_open(&text), time, level, event, fields);
    char *raw = text_close(&text);
    write_escaped(text_open(&text), raw);
    sink_char(&text.sink, '\n');
    char *line = text_close(&text);
    fputs(line, stderr); // in one call, so that lines from several threads never mix
    free(line);
    free(raw);
    json_decref(fields);
}

void log_message(const char *level, const char *event, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log_event(level, event, json_pack("{so}", "message", json_lossy_string(message)));
}

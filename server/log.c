#include "server/log.h"

#include "api/json.h"
#include "api/text.h"
#include "server/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void log_event(const char *level, const char *event, json_t *fields) {
    char time[TIMESTAMP_SIZE];
    clock_format(clock_now(), time);

    // Built whole and written once, so that lines from several threads never mix.
    Text text;
    Sink *line = text_open(&text);
    (as_json ? write_json : write_text)(line, time, level, event, fields);
    sink_char(line, '\n');
    char *bytes = text_close(&text);
    fputs(bytes, stderr);
    free(bytes);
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

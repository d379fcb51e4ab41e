// The log: one line an event on standard error, as key=value text or as JSON.
#pragma once

#include <jansson.h>
#include <stdbool.h>

void log_use_json(bool json);

// `level` is "info", "warn" or "error". Takes over `fields`, an object or NULL. Values are quoted and
// escaped, so a user's text cannot forge a line.
void log_event(const char *level, const char *event, json_t *fields);

// An event whose only field is a sentence.
void log_message(const char *level, const char *event, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

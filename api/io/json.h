// JSON in and out. Jansson parses and holds the values. We write them ourselves, because Jansson's writer
// is slow and prints 0.1 with seventeen digits.
#pragma once

#include "api/io/sink.h"

#include <jansson.h>

// Parses any JSON value, and refuses duplicate keys. On failure it returns NULL and fills in `error`.
json_t *json_read(const char *text, size_t size, json_error_t *error);

// Parses text that is part of the program. A mistake in it is a bug, and aborts.
json_t *json_constant(const char *text);

void json_write(Sink *sink, const json_t *value);
void json_write_indented(Sink *sink, const json_t *value);
char *json_text(const json_t *value); // the caller frees it

// The number at an index of an array; NAN if there is none.
double json_number_at(const json_t *array, size_t index);

// Whether the value is a whole number within those limits, however it is spelt. It may be NULL.
bool json_is_whole(const json_t *value, double least, double most);

// Makes a JSON string of any text. Each byte that is not valid UTF-8 becomes '?'.
json_t *json_lossy_string(const char *text);

// Values that mean the same get the same hash, however their keys are ordered and their numbers spelt.
uint64_t json_hash(const json_t *value);

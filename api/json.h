// JSON in and out. Jansson holds the values; writing is ours, because Jansson's is slow and prints 0.1
// with seventeen digits.
#pragma once

#include "api/problem.h"
#include "api/sink.h"

#define JSON_MAX_BODY ((size_t)32 << 20)

// Parses what a user sent. NULL comes with a 400 that gives the line and column.
json_t *json_parse(const char *text, size_t size, Problem *problem);

// Bytes of memory that parsing `text` and reading it as a request take at most. The figures for
// the pieces of a text add up.
size_t json_parse_memory(const char *text, size_t size);

// Parses text that is part of the program, where a mistake is a bug.
json_t *json_constant(const char *text);

void json_write(Sink *sink, const json_t *value);
void json_write_indented(Sink *sink, const json_t *value);
char *json_text(const json_t *value); // the caller frees it

// A string from bytes that may not be UTF-8: whatever is not becomes '?'.
json_t *json_lossy_string(const char *text);

// The same for values that mean the same, whatever their key order and their numbers' spelling.
uint64_t json_hash(const json_t *value);

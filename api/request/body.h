// Parses the JSON text of a request.
#pragma once

#include "api/request/problem.h"

#define JSON_MAX_BODY ((size_t)32 << 20)

// Returns NULL if the text is not JSON, and sets a 400 problem that gives the line and column.
json_t *json_parse(const char *text, size_t size, Problem *problem);

// The most memory, in bytes, that it takes to parse `text` and read it as a request. A long text may be
// measured in pieces, and the figures added up.
size_t json_parse_memory(const char *text, size_t size);

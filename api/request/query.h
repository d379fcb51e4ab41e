// Parses the query string of a URL.
#pragma once

#include <jansson.h>

// Adds the pairs of "a=1&b=2" to `query`, which is an object of strings. A key that is repeated keeps
// its last value.
void query_parse(json_t *query, const char *text);

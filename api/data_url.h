// data: URLs (RFC 2397), and the percent-encoding that they share with queries.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool is_data_url(const char *text);

// Returns the bytes, which the caller frees; or NULL, with the reason in `why`.
uint8_t *data_url_decode(const char *url, size_t *size, const char **why);

// Decodes %XX in place and returns the new length. A '%' without two digits stands for itself.
size_t percent_decode(char *text, size_t length);

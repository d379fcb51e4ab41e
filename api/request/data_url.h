// Decodes data: URLs (RFC 2397).
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool is_data_url(const char *text);

// Returns the bytes, which the caller frees. On failure it returns NULL, with the reason in `why`.
uint8_t *data_url_decode(const char *url, size_t *size, const char **why);

// Names of jobs, files, requests and workers: 96 random bits in hexadecimal.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ID_LENGTH 24
#define ID_SIZE (ID_LENGTH + 1)
// An owner's name is derived from an API key, and is empty on a server without keys.
#define OWNER_SIZE 33

void id_make(char id[ID_SIZE]);
bool id_is_valid(const char *text);

// Writes 2 * `size` digits and a terminator.
void hex_encode(const uint8_t *bytes, size_t size, char *text);

// A file mapped read-only into memory.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes; // never NULL once open, even for an empty file
    size_t size;
} Mapping;

// The caller keeps the descriptor, and may close it at once. On failure this sets errno.
bool mapping_open(Mapping *mapping, int file);
void mapping_close(Mapping *mapping);

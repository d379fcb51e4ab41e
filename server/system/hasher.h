// Hashes bytes as they go by, with XXH3-128.
#pragma once

#include <stddef.h>

#define HASH_SIZE 33 // in hexadecimal, with its NUL

typedef struct Hasher Hasher;

Hasher *hasher_create(void);
void hasher_add(Hasher *hasher, const void *bytes, size_t size);
void hasher_finish(Hasher *hasher, char hash[HASH_SIZE]); // also frees it

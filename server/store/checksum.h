// Checksums of stored files, by which damage is found before the bytes are used.
#pragma once

#include "server/system/hasher.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t size;
    char hash[HASH_SIZE]; // of the hashes of the file's pieces, so that many cores can work on it
} Checksum;

// How many threads may read one file. It is 1 until this is called.
void checksum_use_threads(int threads);

// Reads the whole file. If it cannot, it sets errno and returns false.
bool checksum_of_file(int file, Checksum *checksum);

// Whether the file has exactly the expected bytes. A large file that has passed lately, and has not been
// written to since, is not read again.
bool checksum_matches(int file, const Checksum *expected);

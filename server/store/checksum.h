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

// These two spare a new file from being read again as soon as it is used. Before its checksum is made, the
// first sets its time of writing back a little, so that any later write shows. It returns that time. Once the
// file is in its place, the second counts it as having passed, unless it has been written to.
int64_t checksum_set_back(int file);
void checksum_trust(int file, const Checksum *checksum, int64_t set_back_to);

// Whether the file has exactly the expected bytes. A large file that has passed lately, and has not been
// written to since, is not read again.
bool checksum_matches(int file, const Checksum *expected);

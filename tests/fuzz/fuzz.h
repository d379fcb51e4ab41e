// What the fuzz targets share. Each tests/fuzz/fuzz_NAME.c is one libFuzzer program, which starts from the
// files in tests/fuzz/seeds/NAME/ if there are any.
#pragma once

#include "api/io/allocate.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition);                          \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

// The bytes with a terminator. The caller frees them.
static inline char *fuzz_text(const uint8_t *bytes, size_t size) {
    return memcpy(allocate(size + 1), bytes, size);
}

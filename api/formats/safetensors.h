// Results as safetensors files: eight bytes of length, a JSON header, then the arrays.
// This is also how results are stored, so the header carries a layout version.
#pragma once

#include "api/sink.h"
#include "engine/result.h"

#define DIGEST_SIZE 33

// What a file says of itself, under "__metadata__".
typedef struct {
    char type[ARRAY_NAME_SIZE];
    char digest[DIGEST_SIZE];
} ResultLabel;

// XXH3-128 of every array's name, type, shape and bytes, in hexadecimal.
void result_digest(const Result *result, char digest[DIGEST_SIZE]);

const char *safetensors_dtype(ArrayType type);
void safetensors_write(Sink *sink, const Result *result, const ResultLabel *label);

// Points `result` into `bytes`, which are aligned to 8. False unless safetensors_write could have made them.
bool safetensors_read(const uint8_t *bytes, size_t size, Result *result, ResultLabel *label);

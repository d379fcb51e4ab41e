// Results as safetensors files: the header's length in eight bytes, a JSON header, then the arrays.
// This is also how results are stored, so the header carries a layout version.
#pragma once

#include "api/io/sink.h"
#include "engine/result.h"

#define SAFETENSORS_LAYOUT "1"
#define DIGEST_SIZE 33

// The job type and the digest that a file's header gives, under "__metadata__".
typedef struct {
    char type[ARRAY_NAME_SIZE];
    char digest[DIGEST_SIZE];
} ResultLabel;

// XXH3-128 of every array's name, type, shape and bytes, in hexadecimal.
void result_digest(const Result *result, char digest[DIGEST_SIZE]);

// The header's name for a type, such as "F64", and the other way round.
const char *safetensors_dtype(ArrayType type);
bool safetensors_find_type(const char *dtype, ArrayType *type);

void safetensors_write(Sink *sink, const Result *result, const ResultLabel *label);
void safetensors_write_header(Sink *sink, const Result *result,
                              const ResultLabel *label); // all but the arrays

// The arrays of `result` will point into `bytes`, which must be aligned to 8. Returns false unless the file
// is laid out as safetensors_write would lay it out.
bool safetensors_read(const uint8_t *bytes, size_t size, Result *result, ResultLabel *label);

// A job's result: named arrays in host memory. They are all that is stored, and all that the digest covers.
// So they may hold no padding and no unset bytes, and every NaN in them must have the same bits.
#pragma once

#include "kernels/runtime/context.h"

typedef enum {
    ARRAY_U8,
    ARRAY_U16,
    ARRAY_I32,
    ARRAY_U32,
    ARRAY_I64,
    ARRAY_U64,
    ARRAY_F32,
    ARRAY_F64,
} ArrayType;

enum {
    ARRAY_NAME_SIZE = 32,
    RESULT_MAX_ARRAYS = 48,
};

typedef struct {
    char name[ARRAY_NAME_SIZE];
    ArrayType type;
    size_t rows, columns; // the shape is [rows] when `columns` is 0, else [rows, columns]
    const void *data;
    bool owned; // whether result_free frees `data`; not so for a mapped file's
} Array;

typedef struct {
    Array arrays[RESULT_MAX_ARRAYS];
    int count;
} Result;

size_t array_type_size(ArrayType type);
size_t array_bytes(const Array *array);

// Moves a block of the context's arena, the host's or the device's, into the result.
void result_take(Result *result, Context *context, const char *name, ArrayType type, size_t rows,
                 size_t columns, void *block);

// Copies host memory into the result.
void result_copy(Result *result, Context *context, const char *name, ArrayType type, size_t rows,
                 size_t columns, const void *data);

const Array *result_find(const Result *result, const char *name); // NULL if absent
const void *result_data(const Result *result, const char *name);  // NULL if absent
size_t result_rows(const Result *result, const char *name);       // 0 if absent

void result_free(Result *result);

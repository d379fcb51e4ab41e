#include "engine/result.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t array_type_size(ArrayType type) {
    static const size_t sizes[] = {[ARRAY_U8] = 1,  [ARRAY_U16] = 2, [ARRAY_I32] = 4, [ARRAY_U32] = 4,
                                   [ARRAY_I64] = 8, [ARRAY_U64] = 8, [ARRAY_F32] = 4, [ARRAY_F64] = 8};
    return sizes[type];
}

size_t array_bytes(const Array *array) {
    return array->rows * (array->columns ? array->columns : 1) * array_type_size(array->type);
}

void result_take(Result *result, Context *context, const char *name, ArrayType type, size_t rows,
                 size_t columns, void *block) {
    assert(result->count < RESULT_MAX_ARRAYS && strlen(name) < ARRAY_NAME_SIZE);
    Array array = {.type = type, .rows = rows, .columns = columns, .owned = true};
    snprintf(array.name, sizeof array.name, "%s", name);
    array.data = context_export(context, block, array_bytes(&array));
    if (array.data)
        result->arrays[result->count++] = array;
}

void result_copy(Result *result, Context *context, const char *name, ArrayType type, size_t rows,
                 size_t columns, const void *data) {
    size_t bytes = array_bytes(&(Array){.type = type, .rows = rows, .columns = columns});
    void *block = context_alloc_host(context, bytes, 1);
    if (block && bytes > 0)
        memcpy(block, data, bytes);
    result_take(result, context, name, type, rows, columns, block);
}

const Array *result_find(const Result *result, const char *name) {
    for (int i = 0; i < result->count; i++)
        if (strcmp(result->arrays[i].name, name) == 0)
            return &result->arrays[i];
    return NULL;
}

const void *result_data(const Result *result, const char *name) {
    const Array *array = result_find(result, name);
    return array ? array->data : NULL;
}

size_t result_rows(const Result *result, const char *name) {
    const Array *array = result_find(result, name);
    return array ? array->rows : 0;
}

void result_free(Result *result) {
    for (int i = 0; i < result->count; i++)
        if (result->arrays[i].owned)
            free((void *)result->arrays[i].data);
    result->count = 0;
}

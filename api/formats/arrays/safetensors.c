#include "api/formats/arrays/safetensors.h"

#include "kernels/math/math.h"

#define XXH_STATIC_LINKING_ONLY // lets the state of a hash be on the stack
#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are stored as they lie in memory");

static const char *const dtypes[] = {
    [ARRAY_U8] = "U8",   [ARRAY_U16] = "U16", [ARRAY_I32] = "I32", [ARRAY_U32] = "U32",
    [ARRAY_I64] = "I64", [ARRAY_U64] = "U64", [ARRAY_F32] = "F32", [ARRAY_F64] = "F64"};

const char *safetensors_dtype(ArrayType type) {
    return dtypes[type];
}

bool safetensors_find_type(const char *dtype, ArrayType *type) {
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        if (strcmp(dtypes[i], dtype) == 0) {
            *type = (ArrayType)i;
            return true;
        }
    }
    return false;
}

void result_digest(const Result *result, char digest[DIGEST_SIZE]) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (const Array *array = result->arrays; array < result->arrays + result->count; array++) {
        char heading[128];
        int length = snprintf(heading, sizeof heading, "%s %s %zu %zu\n", array->name, dtypes[array->type],
                              array->rows, array->columns);
        XXH3_128bits_update(&state, heading, (size_t)length);
        XXH3_128bits_update(&state, array->data, array_bytes(array));
    }
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    snprintf(digest, DIGEST_SIZE, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

#include "server/system/hasher.h"

#include "api/io/allocate.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

struct Hasher {
    XXH3_state_t *state;
};

Hasher *hasher_create(void) {
    Hasher *hasher = allocate(sizeof *hasher);
    hasher->state = XXH3_createState();
    if (!hasher->state)
        out_of_memory();
    XXH3_128bits_reset(hasher->state);
    return hasher;
}

void hasher_add(Hasher *hasher, const void *bytes, size_t size) {
    XXH3_128bits_update(hasher->state, bytes, size);
}

void hasher_finish(Hasher *hasher, char hash[HASH_SIZE]) {
    XXH128_hash_t value = XXH3_128bits_digest(hasher->state);
    snprintf(hash, HASH_SIZE, "%016" PRIx64 "%016" PRIx64, value.high64, value.low64);
    XXH3_freeState(hasher->state);
    free(hasher);
}

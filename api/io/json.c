#include "api/io/json.h"

#include "api/io/allocate.h"

#include <math.h>
#include <unistr.h>
#include <xxhash.h>

json_t *json_read(const char *text, size_t size, json_error_t *error) {
    size_t flags = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    json_t *value = json_loadb(text, size, flags, error);
    // JavaScript writes 1e20 as plain digits, which are too many for Jansson's integers.
    if (!value && json_error_code(error) == json_error_numeric_overflow)
        value = json_loadb(text, size, flags | JSON_DECODE_INT_AS_REAL, error);
    return value;
}

json_t *json_constant(const char *text) {
    json_error_t error;
    json_t *value = json_read(text, strlen(text), &error);
    if (!value) {
        fprintf(stderr, "sprawl: built-in JSON is malformed (%s): %.200s\n", error.text, text);
        abort();
    }
    return value;
}

double json_number_at(const json_t *array, size_t index) {
    const json_t *value = json_array_get(array, index);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool json_is_whole(const json_t *value, double least, double most) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= least && number <= most && number == floor(number);
}

json_t *json_lossy_string(const char *text) {
    uint8_t *copy = (uint8_t *)copy_text(text), *end = copy + strlen(text);
    for (uint8_t *invalid = copy; (invalid = (uint8_t *)u8_check(invalid, (size_t)(end - invalid)));)
        *invalid = '?';
    json_t *string = json_string_nocheck((const char *)copy);
    free(copy);
    return string;
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

uint64_t json_hash(const json_t *value) {
    if (json_is_number(value)) {
        double number = json_number_value(value);
        return XXH3_64bits(&number, sizeof number);
    }
    uint64_t hash = value ? (uint64_t)json_typeof(value) : JSON_NULL;
    if (json_is_string(value))
        return hash_text(json_string_value(value), hash);
    for (size_t i = 0; i < json_array_size(value); i++) {
        uint64_t item = json_hash(json_array_get(value, i));
        hash = XXH3_64bits_withSeed(&item, sizeof item, hash);
    }
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        hash += hash_text(key, json_hash(member));
    return hash;
}

#include "api/formats/arrays/safetensors.h"

#include "api/io/json.h"

#include <stdio.h>

#define MAX_HEADER 65536

// The writer does not escape names, so a name that would need an escape is refused.
static bool copy_name(char *to, size_t size, const char *name) {
    for (const char *c = name; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            return false;
    return snprintf(to, size, "%s", name) < (int)size;
}

static bool read_label(json_t *metadata, ResultLabel *label) {
    const char *version, *type, *digest;
    return json_unpack(metadata, "{ss ss ss}", "sprawl", &version, "type", &type, "digest", &digest) == 0 &&
           strcmp(version, SAFETENSORS_LAYOUT) == 0 && copy_name(label->type, sizeof label->type, type) &&
           copy_name(label->digest, sizeof label->digest, digest);
}

static bool read_array(json_t *entry, const uint8_t *data, size_t size, Array *array) {
    const char *dtype;
    json_t *shape;
    json_int_t begin, end, rows, columns = 0;
    if (json_unpack(entry, "{ss so s[II!]}", "dtype", &dtype, "shape", &shape, "data_offsets", &begin,
                    &end) != 0 ||
        (json_unpack(shape, "[I!]", &rows) != 0 && json_unpack(shape, "[II!]", &rows, &columns) != 0) ||
        rows < 0 || columns < 0 || begin < 0 || end < begin || (size_t)end > size)
        return false;
    if (!safetensors_find_type(dtype, &array->type))
        return false;
    array->rows = (size_t)rows;
    array->columns = (size_t)columns;
    array->data = data + begin;
    size_t width = array_type_size(array->type), bytes;
    return !__builtin_mul_overflow(rows, columns ? columns : 1, &bytes) &&
           !__builtin_mul_overflow(bytes, width, &bytes) && bytes == (size_t)(end - begin) &&
           begin % width == 0;
}

static bool read_header(json_t *header, const uint8_t *data, size_t size, Result *result,
                        ResultLabel *label) {
    if (!read_label(json_object_get(header, "__metadata__"), label) ||
        json_object_size(header) > RESULT_MAX_ARRAYS + 1)
        return false;
    json_object_del(header, "__metadata__");
    const char *name;
    json_t *entry;
    json_object_foreach (header, name, entry) {
        Array *array = &result->arrays[result->count++];
        if (!copy_name(array->name, sizeof array->name, name) || !read_array(entry, data, size, array))
            return false;
    }
    return true;
}

bool safetensors_read(const uint8_t *bytes, size_t size, Result *result, ResultLabel *label) {
    *result = (Result){0};
    uint64_t length;
    if (size < sizeof length)
        return false;
    memcpy(&length, bytes, sizeof length);
    if (length > MAX_HEADER || length % 8 != 0 || length > size - sizeof length)
        return false;
    json_t *header = json_loadb((const char *)bytes + sizeof length, length, JSON_REJECT_DUPLICATES, NULL);
    size_t start = sizeof length + length;
    bool valid = header && read_header(header, bytes + start, size - start, result, label);
    json_decref(header);
    if (!valid)
        result->count = 0;
    return valid;
}

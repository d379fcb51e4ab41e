#include "api/formats/safetensors.h"

#include "api/json.h"
#include "api/text.h"

#define XXH_STATIC_LINKING_ONLY // for a state on the stack
#include <inttypes.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are stored as they lie in memory");

#define LAYOUT_VERSION "1"
#define MAX_HEADER 65536

static const char *const dtypes[] = {
    [ARRAY_U8] = "U8",   [ARRAY_U16] = "U16", [ARRAY_I32] = "I32", [ARRAY_U32] = "U32",
    [ARRAY_I64] = "I64", [ARRAY_U64] = "U64", [ARRAY_F32] = "F32", [ARRAY_F64] = "F64"};

const char *safetensors_dtype(ArrayType type) {
    return dtypes[type];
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

// The format allows no gaps. Arrays lie widest type first, so that each is aligned all the same.
static size_t offset_of(const Result *result, int index) {
    size_t offset = 0, width = array_type_size(result->arrays[index].type);
    for (int i = 0; i < result->count; i++) {
        size_t other = array_type_size(result->arrays[i].type);
        if (other > width || (other == width && i < index))
            offset += array_bytes(&result->arrays[i]);
    }
    return offset;
}

static char *make_header(const Result *result, const ResultLabel *label) {
    Text text;
    Sink *sink = text_open(&text);
    sink_printf(sink,
                "{\"__metadata__\":{\"sprawl\":\"" LAYOUT_VERSION "\",\"type\":\"%s\",\"digest\":\"%s\"}",
                label->type, label->digest);
    for (int i = 0; i < result->count; i++) {
        const Array *array = &result->arrays[i];
        sink_printf(sink, ",\"%s\":{\"dtype\":\"%s\",\"shape\":[%zu", array->name, dtypes[array->type],
                    array->rows);
        if (array->columns)
            sink_printf(sink, ",%zu", array->columns);
        size_t offset = offset_of(result, i);
        sink_printf(sink, "],\"data_offsets\":[%zu,%zu]}", offset, offset + array_bytes(array));
    }
    sink_char(sink, '}');
    while ((sink->drained + sink->used) % 8 != 0)
        sink_char(sink, ' ');
    return text_close(&text);
}

void safetensors_write(Sink *sink, const Result *result, const ResultLabel *label) {
    char *header = make_header(result, label);
    uint64_t length = strlen(header);
    sink_write(sink, &length, sizeof length);
    sink_write(sink, header, length);
    free(header);
    for (size_t width = 8; width > 0; width /= 2)
        for (const Array *array = result->arrays; array < result->arrays + result->count; array++)
            if (array_type_size(array->type) == width)
                sink_write(sink, array->data, array_bytes(array));
}

// Names are written without escapes, so only plain ones are read.
static bool copy_name(char *to, size_t size, const char *name) {
    for (const char *c = name; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            return false;
    return snprintf(to, size, "%s", name) < (int)size;
}

static bool read_label(json_t *metadata, ResultLabel *label) {
    const char *version, *type, *digest;
    return json_unpack(metadata, "{ss ss ss}", "sprawl", &version, "type", &type, "digest", &digest) == 0 &&
           strcmp(version, LAYOUT_VERSION) == 0 && copy_name(label->type, sizeof label->type, type) &&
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
    size_t type = 0, bytes;
    while (strcmp(dtypes[type], dtype) != 0)
        if (++type == sizeof dtypes / sizeof dtypes[0])
            return false;
    array->type = (ArrayType)type;
    array->rows = (size_t)rows;
    array->columns = (size_t)columns;
    array->data = data + begin;
    size_t width = array_type_size(array->type);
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

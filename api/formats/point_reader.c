#include "api/formats/point_reader.h"

bool reader_check_count(PointReader *reader, size_t count) {
    return count <= POINTS_MAX || context_fail(reader->context, STATUS_TOO_LARGE,
                                               "holds more than the limit of %d points", POINTS_MAX);
}

bool reader_reserve(PointReader *reader) {
    reader->capacity = MIN(MIN(reader->most_points, reader->wanted), POINTS_MAX);
    reader->coordinates =
        CONTEXT_NEW_HOST(reader->context, double, reader->capacity *(size_t)reader->file.points.dimensions);
    reader->file.points.coordinates = reader->coordinates;
    return reader->coordinates != NULL;
}

bool reader_add(PointReader *reader, const double point[3]) {
    Points *points = &reader->file.points;
    if (points->count == reader->wanted)
        return false;
    if (points->count == reader->capacity)
        return reader_check_count(reader, reader->capacity + 1) &&
               reader_fail(reader, "holds more points than its header says");
    point_store(reader->coordinates, points->dimensions, points->count++,
                (Point3){point[0], point[1], point[2]});
    return points->count % 65536 != 0 || context_ok(reader->context);
}

bool reader_add_row(PointReader *reader, const double *row, const char *place, size_t number) {
    double point[3] = {0};
    for (int axis = 0; axis < reader->file.points.dimensions; axis++) {
        point[axis] = row[reader->picked[axis]];
        if (!isfinite(point[axis]))
            return reader_fail(reader, "has %s at %s %zu; coordinates must be finite",
                               isnan(point[axis]) ? "NaN" : "an infinite value", place, number);
    }
    return reader_add(reader, point);
}

bool reader_add_words(PointReader *reader, Slice *line, size_t count, size_t line_number) {
    double row[3] = {0};
    for (size_t axis = 0; axis < count; axis++) {
        Slice word = slice_word(line);
        if (slice_number(word, &row[axis]))
            continue;
        if (word.at == word.end)
            return reader_fail(reader, "has %zu coordinates at line %zu, not %zu", axis, line_number, count);
        char excerpt[EXCERPT_SIZE];
        slice_excerpt(word, excerpt);
        return reader_fail(reader, "has \"%s\" at line %zu, which is not a number", excerpt, line_number);
    }
    return reader_add_row(reader, row, "line", line_number);
}

void slice_excerpt(Slice text, char excerpt[EXCERPT_SIZE]) {
    size_t size = MIN(slice_size(text), EXCERPT_SIZE - 4);
    while (size > 0 && size < slice_size(text) && (text.at[size] & 0xc0) == 0x80)
        size--;
    for (size_t i = 0; i < size; i++)
        excerpt[i] = (char)((unsigned char)text.at[i] < ' ' ? ' ' : text.at[i]);
    memcpy(excerpt + size, size < slice_size(text) ? "..." : "\0\0\0", 4);
}

Slice slice_line(Slice *text) {
    Slice line = {text->at, text->at};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->at = line.end;
    text->at += text->at < text->end && *text->at == '\r';
    text->at += text->at < text->end && *text->at == '\n';
    return line;
}

Slice slice_word(Slice *text) {
    const char *at = text->at;
    while (at < text->end && (unsigned char)*at <= ' ')
        at++;
    Slice word = {at, at};
    while (word.end < text->end && (unsigned char)*word.end > ' ')
        word.end++;
    text->at = word.end;
    return word;
}

bool slice_number(Slice text, double *value) {
    return text.at != text.end && number_read(text.at, text.end, value) == text.end;
}

bool slice_whole(Slice text, size_t *value) {
    *value = 0;
    for (const char *at = text.at; at < text.end; at++) {
        if (*at < '0' || *at > '9' || *value > SIZE_MAX / 100)
            return false;
        *value = *value * 10 + (size_t)(*at - '0');
    }
    return text.at != text.end;
}

// Blocks of a fixed size let the compiler use vectors.
size_t slice_count(Slice text, char character) {
    size_t count = 0;
    for (; slice_size(text) >= 128; text.at += 128) {
        uint8_t in_block = 0;
        for (int i = 0; i < 128; i++)
            in_block += text.at[i] == character;
        count += in_block;
    }
    for (; text.at < text.end; text.at++)
        count += *text.at == character;
    return count;
}

size_t slice_count_lines(Slice text) {
    size_t count = 1 + slice_count(text, '\n');
    for (const char *at = text.at; (at = memchr(at, '\r', (size_t)(text.end - at))); at++)
        count += at + 1 == text.end || at[1] != '\n';
    return count;
}

static double half_value(uint64_t bits) {
    int exponent = (int)(bits >> 10) & 31;
    double size = (double)((bits & 1023) + (exponent ? 1024 : 0)) * exact_power_of_two(MAX(exponent, 1) - 25);
    if (exponent == 31)
        size = bits & 1023 ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

// The x87's 80 bits, padded to 12 or 16 bytes.
static double extended_value(const char *bytes) {
    uint64_t mantissa;
    uint16_t top;
    memcpy(&mantissa, bytes, sizeof mantissa);
    memcpy(&top, bytes + sizeof mantissa, sizeof top);
    double size = wide_value((Wide){(double)mantissa, (top & 0x7fff) - 16383}, -63);
    return top >> 15 ? -size : size;
}

double scalar_read(Scalar type, const char *bytes) {
    if (type.size > 8)
        return extended_value(bytes);
    uint64_t bits = 0;
    for (size_t i = 0; i < type.size; i++)
        bits = bits << 8 | (uint8_t)bytes[type.is_big_endian ? i : type.size - 1 - i];
    if (type.kind == 'u')
        return (double)bits;
    if (type.kind == 'i') {
        uint64_t sign = 1ULL << ((8 * type.size - 1) % 64);
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (type.size != 4)
        return type.size == 2 ? half_value(bits) : math_from_bits(bits);
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    return single;
}

#include "api/formats/points.h"

#include "api/formats/point_reader.h"

#define SNIFF_BYTES 1024
#define READER_MEMORY ((size_t)2 << 20)
#define MAX_PREVIEWED_UTF16 ((size_t)1 << 20)

// In the order in which they are tried. A table is whatever is left.
static const PointFormat *const binary_formats[] = {&npy_points, &binary_stl_points, NULL};
static const PointFormat *const text_formats[] = {&ply_points,   &stl_points,   &json_points, &obj_points,
                                                  &qhull_points, &table_points, NULL};

static const PointFormat *find_format(const PointFormat *const *formats, Slice file) {
    while (*formats && !(*formats)->matches(file))
        formats++;
    return *formats;
}

// Which byte of a UTF-16 unit is the high one, or -1. Without a mark, ASCII gives itself away by its zeros.
static int utf16_high_byte(Slice file) {
    if (slice_starts(file, "\xff\xfe") || slice_starts(file, "\xfe\xff"))
        return file.at[0] == '\xff';
    size_t zeros[2] = {0}, size = MIN(slice_size(file), SNIFF_BYTES);
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += file.at[i] == 0;
    for (int high = 0; high < 2; high++)
        if (zeros[high] > size / 4 && zeros[!high] == 0)
            return high;
    return -1;
}

static size_t encode_utf8(uint32_t code, char *out) {
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(leads[size] | code);
    return size;
}

static Slice from_utf16(Context *context, Slice file, int high) {
    char *text = CONTEXT_NEW_HOST(context, char, slice_size(file) / 2 * 3), *out = text;
    Scalar unit = {'u', 2, high == 0};
    for (const char *at = file.at; text && file.end - at >= 2; at += 2) {
        uint32_t code = (uint8_t)at[high] << 8 | (uint8_t)at[!high];
        if (code >> 10 == 0x36 && file.end - at >= 4) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10) + ((uint32_t)scalar_read(unit, at) & 0x3ff);
        }
        out += encode_utf8(code, out);
    }
    return (Slice){text, out};
}

static Slice without_mark(Slice file) {
    while (slice_starts(file, "\xef\xbb\xbf"))
        file.at += 3;
    return file;
}

PointSurvey points_survey(const uint8_t *bytes, size_t size) {
    Slice file = {(const char *)bytes, (const char *)bytes + size};
    const PointFormat *format = find_format(binary_formats, file);
    PointSurvey survey = {.memory = READER_MEMORY};
    if (!format && utf16_high_byte(file) >= 0) {
        survey.most_points = slice_count_lines(file) + slice_count(file, ',');
        survey.memory += size / 2 * 3;
    } else {
        file = format ? file : without_mark(file);
        survey.most_points = (format ? format : find_format(text_formats, file))->most_points(file);
    }
    survey.most_points = MIN(survey.most_points, POINTS_MAX);
    survey.memory += survey.most_points * sizeof(Point3);
    return survey;
}

static PointFile read_some(Context *context, Slice file, const ColumnChoice *columns, size_t wanted) {
    const PointFormat *format = find_format(binary_formats, file);
    int high = format ? -1 : utf16_high_byte(file);
    if (high >= 0 && wanted < SIZE_MAX && slice_size(file) > MAX_PREVIEWED_UTF16)
        return (PointFile){0};
    if (high >= 0)
        file = from_utf16(context, file, high);
    if (!context_ok(context))
        return (PointFile){0};
    if (!format) {
        file = without_mark(file);
        format = find_format(text_formats, file);
    }
    PointReader reader = {.context = context, .choice = columns, .wanted = wanted};
    reader.most_points = wanted < SIZE_MAX ? wanted : format->most_points(file);
    format->read(&reader, file);
    if (reader.file.points.count == 0)
        reader_fail(&reader, "holds no points");
    return context_ok(context) ? reader.file : (PointFile){0};
}

PointFile points_read(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns) {
    return read_some(context, (Slice){(const char *)bytes, (const char *)bytes + size}, columns, SIZE_MAX);
}

int points_preview(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns,
                   size_t count) {
    Slice file = {(const char *)bytes, (const char *)bytes + size};
    return read_some(context, file, columns, count).points.dimensions;
}

PointFile points_of_rows(Context *context, const double *rows, size_t count, int width,
                         const ColumnChoice *columns) {
    PointReader reader = {.context = context, .choice = columns, .most_points = count, .wanted = SIZE_MAX};
    bool going = reader_pick_xyz(&reader, (size_t)width) && reader_reserve(&reader);
    for (size_t i = 0; going && i < count; i++)
        going = reader_add_row(&reader, rows + i * (size_t)width, "point", i);
    return reader.file;
}

// Reads a NumPy array that has a row for each point. Its numbers may be floats or integers of any size and
// byte order, and it may be stored by rows or by columns.
#include "api/formats/points/columns.h"
#include "api/formats/points/scalar.h"

#define MAGIC "\x93NUMPY"

typedef struct {
    Scalar type;
    bool is_by_column;
    size_t rows, columns;
    Slice data;
} NpyArray;

// The header is a Python dictionary. This returns the rest of it, from the value of `key` on.
static Slice value_of(Slice header, const char *key) {
    const char *at = memmem(header.at, slice_size(header), key, strlen(key));
    header.at = at ? at + strlen(key) : header.end;
    while (header.at < header.end && strchr("'\": ", *header.at))
        header.at++;
    return header;
}

static bool take_whole(Slice *text, size_t *value) {
    while (text->at < text->end && strchr("(, L", *text->at))
        text->at++;
    Slice digits = {text->at, text->at};
    while (digits.end < text->end && *digits.end >= '0' && *digits.end <= '9')
        digits.end++;
    text->at = digits.end;
    return slice_whole(digits, value);
}

static bool read_type(Slice text, Scalar *type) {
    if (slice_size(text) < 3 || !strchr("<>|=", text.at[0]))
        return false;
    *type = (Scalar){.kind = text.at[1], .is_big_endian = text.at[0] == '>'};
    text.at += 2;
    if (!take_whole(&text, &type->size))
        return false;
    bool is_plain = type->size == 2 || type->size == 4 || type->size == 8;
    if (type->kind == 'f')
        return is_plain || ((type->size == 12 || type->size == 16) && !type->is_big_endian);
    return (type->kind == 'i' || type->kind == 'u') && (is_plain || type->size == 1);
}

// Returns what is wrong with the file, or NULL if nothing is.
static const char *read_header(Slice file, NpyArray *npy) {
    if (slice_size(file) < 12)
        return "is an NPY file that is cut short";
    size_t start = file.at[6] == 1 ? 10 : 12;
    size_t length = (size_t)scalar_read((Scalar){'u', start - 8, false}, file.at + 8);
    if (length > slice_size(file) - start)
        return "is an NPY file that is cut short";
    Slice header = {file.at + start, file.at + start + length}, shape = value_of(header, "shape");
    if (!read_type(value_of(header, "descr"), &npy->type))
        return "is an NPY array of something other than plain floats or integers";
    npy->is_by_column = slice_starts(value_of(header, "fortran_order"), "True");
    npy->data = (Slice){header.end, file.end};
    size_t third;
    if (!take_whole(&shape, &npy->rows) || !take_whole(&shape, &npy->columns) || take_whole(&shape, &third))
        return "is an NPY array whose shape is not (points, coordinates)";
    if (npy->rows <= 3 && npy->columns > 8)
        return "is an NPY array with a row for each axis; save its transpose, with a row for each point";
    return NULL;
}

static bool matches(Slice file) {
    return slice_starts(file, MAGIC);
}

static size_t most_points(Slice file) {
    NpyArray npy;
    return read_header(file, &npy) ? 0 : MIN(npy.rows, slice_size(file));
}

// Whether the file's bytes are already the doubles that we want. That saves copying the largest inputs.
static bool is_usable_in_place(const PointReader *reader, const NpyArray *npy) {
    bool is_same = npy->columns == (size_t)reader->file.points.dimensions && !reader->choice->is_grouped;
    for (size_t axis = 0; is_same && axis < npy->columns; axis++)
        is_same = reader->picked[axis] == axis;
    if (!is_same || npy->type.kind != 'f' || npy->type.size != 8 || npy->type.is_big_endian ||
        npy->is_by_column || (uintptr_t)npy->data.at % sizeof(double) != 0 || npy->rows > reader->wanted)
        return false;
    if (reader->choice->are_finite)
        return true;
    const double *values = (const double *)npy->data.at;
    bool is_finite = true;
    for (size_t i = 0; i < npy->rows * npy->columns; i++)
        is_finite &= fabs(values[i]) <= DBL_MAX;
    return is_finite;
}

static double value_at(const NpyArray *npy, size_t row, size_t column) {
    size_t at = npy->is_by_column ? column * npy->rows + row : row * npy->columns + column;
    return scalar_read(npy->type, npy->data.at + at * npy->type.size);
}

static bool take_key(PointReader *reader, const NpyArray *npy, size_t row) {
    double key = value_at(npy, row, reader->key_column);
    if (npy->type.kind != 'f' && fabs(key) >= 0x1p53)
        return reader_fail(reader,
                           "has a value for \"group_by\" at row %zu that is 2^53 or more, where ids would be "
                           "confused; number the groups from 0",
                           row);
    return keys_take_number(reader->context, &reader->file.keys, key);
}

static void read_rows(PointReader *reader, const NpyArray *npy) {
    size_t columns[3];
    for (size_t axis = 0; axis < 3; axis++) {
        columns[axis] = reader->picked[axis];
        reader->picked[axis] = axis;
    }
    bool is_wide = npy->type.size > 8 || (npy->type.size == 8 && npy->type.kind != 'f'), is_rounded = false;
    for (size_t row = 0; row < npy->rows; row++) {
        double point[3] = {0};
        for (int axis = 0; axis < MIN(reader->file.points.dimensions, 3); axis++) {
            point[axis] = value_at(npy, row, columns[axis]);
            is_rounded |= is_wide && (npy->type.kind == 'f' || fabs(point[axis]) >= 0x1p53);
        }
        if (reader->choice->is_grouped && !take_key(reader, npy, row))
            return;
        if (!reader_add_row(reader, point, "row", row))
            return;
    }
    if (is_rounded)
        context_warn(reader->context, "rounded_coordinates",
                     "the array holds more digits than a double, so each value was read as the nearest one");
}

static void read_points(PointReader *reader, Slice file) {
    NpyArray npy;
    const char *fault = read_header(file, &npy);
    if (fault) {
        reader_fail(reader, "%s", fault);
        return;
    }
    reader->key_place = KEY_IN_COLUMN;
    if (!reader_check_count(reader, npy.rows) || !reader_pick_xyz(reader, npy.columns))
        return;
    if (npy.rows * npy.columns * npy.type.size > slice_size(npy.data)) {
        reader_fail(reader, "is an NPY file that ends before the last of its %zu rows", npy.rows);
    } else if (is_usable_in_place(reader, &npy)) {
        reader->file.points.coordinates = (const double *)npy.data.at;
        reader->file.points.count = (uint32_t)npy.rows;
    } else if (reader_reserve(reader)) {
        read_rows(reader, &npy);
    }
}

const PointFormat npy_points = {matches, most_points, read_points};

#include "api/formats/points/point_reader.h"

#define POINTS_BETWEEN_CHECKS 65536 // of whether the job has been canceled

bool reader_check_count(PointReader *reader, size_t count) {
    return count <= POINTS_MAX || context_fail(reader->context, STATUS_TOO_LARGE,
                                               "holds more than the limit of %d points", POINTS_MAX);
}

bool reader_reserve(PointReader *reader) {
    reader->capacity = MIN(MIN(reader->most_points, reader->wanted), POINTS_MAX);
    size_t values = reader->capacity * (size_t)reader->file.points.dimensions;
    reader->coordinates = CONTEXT_NEW_HOST(reader->context, double, values);
    reader->file.points.coordinates = reader->coordinates;
    if (reader->choice->is_grouped)
        reader->file.groups = CONTEXT_NEW_HOST(reader->context, uint32_t, reader->capacity);
    return reader->context->status == STATUS_OK;
}

bool reader_add(PointReader *reader, const double point[3]) {
    Points *points = &reader->file.points;
    if (points->count == reader->wanted)
        return false;
    if (points->count == reader->capacity)
        return reader_check_count(reader, reader->capacity + 1) &&
               reader_fail(reader, "holds more points than its header says");
    if (reader->file.groups)
        reader->file.groups[points->count] = reader->file.keys.current;
    point_store(reader->coordinates, points->dimensions, points->count++,
                (Point3){point[0], point[1], point[2]});
    return points->count % POINTS_BETWEEN_CHECKS != 0 || context_ok(reader->context);
}

bool reader_add_row(PointReader *reader, const double *row, const char *place, size_t number) {
    double point[3] = {0};
    for (int axis = 0; axis < reader->file.points.dimensions; axis++) {
        point[axis] = row[reader->picked[axis]];
        if (!isfinite(point[axis]))
            return reader_fail(reader, "has %s at %s %zu; coordinates must be finite",
                               isnan(point[axis]) ? "NaN" : "an infinite value", place, number);
    }
    if (reader->choice->is_grouped && reader->key_place == KEY_IN_ROW &&
        !keys_take_number(reader->context, &reader->file.keys, row[reader->key_column]))
        return false;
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

bool reader_add_triangle(PointReader *reader, size_t first, const double corners[3]) {
    for (int i = 0; i < 3; i++)
        if (!faces_add_corner(reader->context, &reader->file.faces, (double)first + corners[i]))
            return false;
    return faces_end_face(reader->context, &reader->file.faces);
}

bool reader_key_is_property(PointReader *reader) {
    reader->key_place = KEY_APART;
    return !reader->choice->is_grouped || reader->choice->key_name ||
           reader_fail(reader,
                       "has features, so \"group_by\" must be the name of a property and not a number");
}

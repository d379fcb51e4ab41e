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

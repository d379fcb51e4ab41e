// What the readers of the point formats share. A reader picks the columns that hold the coordinates, reserves
// room, and adds its points one by one. Its messages continue the sentence "The file ...".
#pragma once

#include "api/formats/points/point_file.h"
#include "api/io/number.h"
#include "api/io/slice.h"

#define POINT_MAX_COLUMNS 4096
#define POINT_START_MB 4 // a file's format and layout are told from this much of it

// Where a format has the value that its points are grouped by.
typedef enum {
    KEY_IN_ROW,    // among the numbers that it gives to reader_add_row
    KEY_IN_COLUMN, // among the columns that it picks from, but it takes the key itself before it adds a point
    KEY_APART,     // in none of the columns, so the format both finds the key and takes it
} KeyPlace;

typedef struct {
    Context *context;
    const ColumnChoice *choice;
    size_t most_points; // that the file can hold
    size_t wanted;      // reading stops after this many points
    size_t picked[3];   // the column of each coordinate
    KeyPlace key_place;
    size_t key_column;
    double *coordinates;
    size_t capacity; // in points
    PointFile file;
    bool is_undecided; // a preview has met neither a fault nor the first point in the file's start
} PointReader;

typedef struct {
    bool (*matches)(Slice file);       // whether the file is in this format
    size_t (*most_points)(Slice file); // an upper bound, found without parsing the points
    void (*read)(PointReader *reader, Slice file);
    // In place of most_points, for a format that takes memory beside its points and counts them as it reads.
    PointSurvey (*survey)(Slice file);
} PointFormat;

extern const PointFormat npy_points, las_points, glb_points, shape_points, ply_points, stl_points,
    binary_stl_points, json_points, obj_points, qhull_points, table_points;

static inline Slice reader_start_of(Slice file) {
    return (Slice){file.at, file.at + MIN(slice_size(file), (size_t)POINT_START_MB << 20)};
}

static inline bool reader_is_previewing(const PointReader *reader) {
    return reader->wanted < SIZE_MAX;
}

static inline bool reader_wants_faces(const PointReader *reader) {
    return reader->choice->wants_faces && !reader_is_previewing(reader);
}

// All that follow return whether to go on reading.

#define reader_fail(reader, ...) context_fail((reader)->context, STATUS_INVALID, __VA_ARGS__)
bool reader_check_count(PointReader *reader, size_t count);
bool reader_reserve(PointReader *reader);
bool reader_add(PointReader *reader, const double point[3]);

// Adds the picked values of a row, and fails if one is not finite. `place` and `number` say where the row
// is, such as "line" and 7.
bool reader_add_row(PointReader *reader, const double *row, const char *place, size_t number);

// The same for the next `count` words of a line, which are x, y and z.
bool reader_add_words(PointReader *reader, Slice *line, size_t count, size_t line_number);

// Adds a triangle of three vertices, which are counted from `first`.
bool reader_add_triangle(PointReader *reader, size_t first, const double corners[3]);

// For a format whose features have properties, among which it finds the key itself. Fails if "group_by" is a
// number.
bool reader_key_is_property(PointReader *reader);

// What the readers of point formats share. Each picks its columns, reserves room and adds its points.
// Their messages continue the sentence "The file ...".
#pragma once

#include "api/formats/points.h"

enum {
    POINT_MAX_COLUMNS = 4096,
    EXCERPT_SIZE = 48,
};

typedef struct {
    const char *at, *end;
} Slice;

typedef struct {
    Slice name;      // empty for none
    bool is_numeric; // only these are picked unasked
    bool counts_up;  // 1, 2, 3 and so on: perhaps an id
} Column;

typedef struct {
    Context *context;
    const ColumnChoice *choice;
    size_t most_points; // by the survey
    size_t wanted;      // reading stops here
    size_t picked[3];   // the column of each coordinate
    double *coordinates;
    size_t capacity;
    PointFile file;
} PointReader;

// A format: whether a file is in it, how many points it may hold, and how to read them.
typedef struct {
    bool (*matches)(Slice file);
    size_t (*most_points)(Slice file);
    void (*read)(PointReader *reader, Slice file);
} PointFormat;

extern const PointFormat npy_points, ply_points, stl_points, binary_stl_points, json_points, obj_points,
    qhull_points, table_points;

// Each of these returns whether to go on.
#define reader_fail(reader, ...) context_fail((reader)->context, STATUS_INVALID, __VA_ARGS__)
bool reader_pick(PointReader *reader, const Column *columns, size_t count);
bool reader_pick_xyz(PointReader *reader, size_t count); // for columns that are coordinates by definition
bool reader_check_count(PointReader *reader, size_t count);
bool reader_reserve(PointReader *reader);
bool reader_add(PointReader *reader, const double point[3]);

// Adds the picked values of a row, and fails if one is not finite. `place` is such as "line".
bool reader_add_row(PointReader *reader, const double *row, const char *place, size_t number);

// The same for the next `count` words of a line, which are x, y and z.
bool reader_add_words(PointReader *reader, Slice *line, size_t count, size_t line_number);

// 0, 1 or 2 for a name such as "X (m)" or "latitude"; otherwise -1.
int column_axis(Slice name);

// The start of some text, fit for a message.
void slice_excerpt(Slice text, char excerpt[EXCERPT_SIZE]);

static inline size_t slice_size(Slice text) {
    return (size_t)(text.end - text.at);
}

static inline Slice slice_of(const char *text) {
    return (Slice){text, text + strlen(text)};
}

static inline bool slice_starts(Slice text, const char *prefix) {
    return slice_size(text) >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

static inline bool slice_is(Slice text, const char *word) {
    return slice_size(text) == strlen(word) && slice_starts(text, word);
}

Slice slice_line(Slice *text); // takes the next line, whichever way it ends
Slice slice_word(Slice *text); // takes the next run of anything but white space; empty at the end
bool slice_number(Slice text, double *value);
bool slice_whole(Slice text, size_t *value); // digits only
size_t slice_count(Slice text, char character);
size_t slice_count_lines(Slice text); // at most

// A number as binary formats store it. `kind` is 'f', 'i' or 'u'.
typedef struct {
    char kind;
    size_t size;
    bool is_big_endian;
} Scalar;

// Rounds what a double cannot hold.
double scalar_read(Scalar type, const char *bytes);

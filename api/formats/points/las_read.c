// Reads a laser scan in the ASPRS's LAS format, versions 1.0 to 1.4. Every kind of record begins with three
// 32-bit integers, which the header's scales and offsets make into coordinates.
#include "api/formats/foreign.h"
#include "api/formats/points/columns.h"
#include "api/formats/points/scalar.h"

enum {
    MAJOR_VERSION_AT = 24,
    MINOR_VERSION_AT = 25,
    DATA_OFFSET_AT = 96,
    RECORD_SIZE_AT = 105,
    SHORT_COUNT_AT = 107,
    SCALES_AT = 131,
    OFFSETS_AT = 155,
    LEAST_HEADER_SIZE = 227,
    LONG_COUNT_AT = 247,
    LONG_COUNT_VERSION = 4, // the minor version that brought it
    LEAST_RECORD_SIZE = 20,
};

typedef struct {
    Slice records;
    size_t record_size, count;
    double scales[3], offsets[3];
} LasFile;

static size_t whole_at(Slice file, size_t at, size_t size) {
    return (size_t)MIN(scalar_read((Scalar){'u', size, false}, file.at + at), 0x1p63);
}

// Returns what is wrong with the file, or NULL if nothing is.
static const char *read_header(Slice file, LasFile *las) {
    const char *compressed = foreign_format((const uint8_t *)file.at, slice_size(file));
    if (compressed)
        return compressed;
    size_t start = slice_size(file) < LEAST_HEADER_SIZE ? SIZE_MAX : whole_at(file, DATA_OFFSET_AT, 4);
    if (start > slice_size(file))
        return "is a LAS file that is cut short";
    *las = (LasFile){
        {file.at + start, file.end}, whole_at(file, RECORD_SIZE_AT, 2), whole_at(file, SHORT_COUNT_AT, 4)};
    if (las->count == 0 && file.at[MINOR_VERSION_AT] >= LONG_COUNT_VERSION && start >= LONG_COUNT_AT + 8)
        las->count = whole_at(file, LONG_COUNT_AT, 8);
    memcpy(las->scales, file.at + SCALES_AT, sizeof las->scales);
    memcpy(las->offsets, file.at + OFFSETS_AT, sizeof las->offsets);
    if (start < LEAST_HEADER_SIZE || las->record_size < LEAST_RECORD_SIZE || las->scales[0] == 0 ||
        las->scales[1] == 0)
        return "is a LAS file whose header is damaged";
    return NULL;
}

static bool matches(Slice file) {
    return slice_starts(file, "LASF") && slice_size(file) > MINOR_VERSION_AT &&
           file.at[MAJOR_VERSION_AT] == 1;
}

static size_t most_points(Slice file) {
    LasFile las;
    return read_header(file, &las) ? 0 : MIN(las.count, slice_size(las.records) / las.record_size);
}

static void read_points(PointReader *reader, Slice file) {
    LasFile las;
    const char *fault = read_header(file, &las);
    if (fault) {
        reader_fail(reader, "%s", fault);
        return;
    }
    size_t held = slice_size(las.records) / las.record_size;
    bool going = reader_check_count(reader, las.count) &&
                 (las.count <= held ||
                  reader_fail(reader, "is a LAS file that ends after %zu of %zu points", held, las.count)) &&
                 reader_pick_xyz(reader, 3) && reader_reserve(reader);
    for (size_t i = 0; going && i < las.count; i++) {
        int32_t stored[3];
        double point[3];
        memcpy(stored, las.records.at + i * las.record_size, sizeof stored);
        for (int axis = 0; axis < 3; axis++)
            point[axis] = stored[axis] * las.scales[axis] + las.offsets[axis];
        going = reader_add_row(reader, point, "point", i);
    }
}

const PointFormat las_points = {matches, most_points, read_points};

// Reads the corners of an STL file's triangles. A corner that several triangles share is read once for each.
#include "api/formats/points/columns.h"
#include "api/formats/points/scalar.h"

#include <strings.h>

enum {
    HEADER_SIZE = 84,
    TRIANGLE_SIZE = 50,
    MAX_PADDING = 49,
    SNIFF_BYTES = 1024,
};

static size_t triangle_count(Slice file) {
    return (size_t)scalar_read((Scalar){'u', 4, false}, file.at + HEADER_SIZE - 4);
}

// Many binary files begin with "solid", as text files do, so a binary file is known by its size matching its
// count of triangles. Text never matches: four characters, read as a count, would need more than 4 GiB.
static bool matches_binary(Slice file) {
    if (slice_size(file) < HEADER_SIZE + TRIANGLE_SIZE)
        return false;
    size_t size = HEADER_SIZE + triangle_count(file) * TRIANGLE_SIZE;
    return size <= slice_size(file) && slice_size(file) - size <= MAX_PADDING;
}

static size_t most_binary_points(Slice file) {
    return 3 * triangle_count(file);
}

static void add_triangles(PointReader *reader) {
    bool going = reader_wants_faces(reader);
    for (size_t first = 0; going && first + 3 <= reader->file.points.count; first += 3)
        going = reader_add_triangle(reader, first, (double[]){0, 1, 2});
}

static void read_binary(PointReader *reader, Slice file) {
    size_t count = most_binary_points(file);
    bool going = reader_check_count(reader, count) && reader_pick_xyz(reader, 3) && reader_reserve(reader);
    for (size_t i = 0; going && i < count; i++) {
        float corner[3];
        memcpy(corner, file.at + HEADER_SIZE + i / 3 * TRIANGLE_SIZE + (i % 3 + 1) * sizeof corner,
               sizeof corner);
        going = reader_add_row(reader, (double[]){corner[0], corner[1], corner[2]}, "triangle", i / 3);
    }
    add_triangles(reader);
}

static bool matches_text(Slice file) {
    file.end = file.at + MIN(slice_size(file), SNIFF_BYTES);
    if (!slice_is_any_case(slice_word(&file), "solid"))
        return false;
    slice_line(&file);
    Slice word = slice_word(&file);
    return slice_is_any_case(word, "facet") || slice_is_any_case(word, "endsolid");
}

static void read_text(PointReader *reader, Slice file) {
    bool going = reader_pick_xyz(reader, 3) && reader_reserve(reader), is_ended = false;
    for (size_t number = 1; going && file.at < file.end; number++) {
        Slice line = slice_line(&file), word = slice_word(&line);
        if (slice_is_any_case(word, "vertex")) {
            going = reader_add_words(reader, &line, 3, number);
            is_ended = false;
        }
        is_ended |= slice_is_any_case(word, "endsolid");
    }
    if (going && !is_ended)
        reader_fail(reader, "is an STL file that is cut short: it has no \"endsolid\"");
    add_triangles(reader);
}

const PointFormat binary_stl_points = {matches_binary, most_binary_points, read_binary};
const PointFormat stl_points = {matches_text, slice_count_lines, read_text};

// Reads the vertices and faces of a Wavefront OBJ file.
#include "api/formats/points/columns.h"

#define SNIFF_LINES 1000

static bool is_preamble(Slice word) {
    static const char *const keywords[] = {"", "o", "g", "s", "mtllib", "usemtl", "vn", "vt", "vp"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (slice_is(word, keywords[i]))
            return true;
    return word.at[0] == '#';
}

// A table's header may begin with "v" too, but then the next word is not a number.
static bool matches(Slice file) {
    for (int i = 0; i < SNIFF_LINES && file.at < file.end; i++) {
        Slice line = slice_line(&file), word = slice_word(&line), next = slice_word(&line);
        double number;
        if (slice_is(word, "v") || slice_is(word, "vn") || slice_is(word, "vt"))
            return slice_is(next, "\\") || (next.at < next.end && number_read(next.at, next.end, &number));
        if (!is_preamble(word))
            return false;
    }
    return false;
}

// Takes a backslash, which continues a line on the next, off the line's end. Returns whether there was one.
static bool take_backslash(Slice *line) {
    while (line->at < line->end && (unsigned char)line->end[-1] <= ' ')
        line->end--;
    bool has_one = line->at < line->end && line->end[-1] == '\\';
    line->end -= has_one;
    return has_one;
}

// `line` has lost its backslash. Only as many more lines are taken as the coordinates need.
static bool add_continued(PointReader *reader, Slice line, Slice *file, size_t *number) {
    double row[3];
    bool is_continued = true;
    for (size_t axis = 0; axis < 3;) {
        Slice word = slice_word(&line);
        if (word.at == word.end && is_continued) {
            line = slice_line(file);
            is_continued = take_backslash(&line);
            ++*number;
        } else if (!slice_number(word, &row[axis++])) {
            return reader_fail(reader, "has a vertex without three numbers at line %zu", *number);
        }
    }
    return reader_add_row(reader, row, "line", *number);
}

static bool take_vertex_keyword(Slice *line) {
    if (!slice_starts(*line, "v "))
        return slice_is(slice_word(line), "v");
    line->at += strlen("v "); // the usual form, which is worth a short cut
    return true;
}

// A corner is such as 7, 7/2 or 7//3, and counts from 1, or back from the latest vertex if it is negative.
static bool add_corner(PointReader *reader, Slice word, size_t line_number) {
    double vertex = 0;
    const char *end = number_read(word.at, word.end, &vertex);
    if (!end || (end < word.end && *end != '/'))
        return reader_fail(reader, "has a face whose corner is not a number at line %zu", line_number);
    return faces_add_corner(reader->context, &reader->file.faces,
                            vertex < 0 ? reader->file.points.count + vertex : vertex - 1);
}

static bool add_face(PointReader *reader, Slice line, Slice *file, size_t *number) {
    for (bool is_continued = take_backslash(&line);;) {
        Slice word = slice_word(&line);
        if (word.at == word.end && is_continued) {
            line = slice_line(file);
            is_continued = take_backslash(&line);
            ++*number;
        } else if (word.at == word.end || *word.at == '#') {
            return faces_end_face(reader->context, &reader->file.faces);
        } else if (!add_corner(reader, word, *number)) {
            return false;
        }
    }
}

static void read_points(PointReader *reader, Slice file) {
    bool going = reader_pick_xyz(reader, 3) && reader_reserve(reader);
    for (size_t number = 1; going && file.at < file.end; number++) {
        Slice line = slice_line(&file), rest = line;
        if (take_vertex_keyword(&line))
            going = take_backslash(&line) ? add_continued(reader, line, &file, &number)
                                          : reader_add_words(reader, &line, 3, number);
        else if (reader_wants_faces(reader) && slice_is(slice_word(&rest), "f"))
            going = add_face(reader, rest, &file, &number);
    }
}

const PointFormat obj_points = {matches, slice_count_lines, read_points};

// The vertices of a Wavefront OBJ file.
#include "api/formats/point_reader.h"

#define SNIFF_LINES 1000

static bool is_preamble(Slice word) {
    static const char *const keywords[] = {"", "o", "g", "s", "mtllib", "usemtl", "vn", "vt", "vp"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (slice_is(word, keywords[i]))
            return true;
    return word.at[0] == '#';
}

// A table may have a column called v, but not with a number beside it.
static bool matches(Slice file) {
    for (int i = 0; i < SNIFF_LINES && file.at < file.end; i++) {
        Slice line = slice_line(&file), word = slice_word(&line), next = slice_word(&line);
        double number;
        if (slice_is(word, "v") || slice_is(word, "vn") || slice_is(word, "vt"))
            return next.at < next.end && number_read(next.at, next.end, &number);
        if (!is_preamble(word))
            return false;
    }
    return false;
}

static void read_points(PointReader *reader, Slice file) {
    bool going = reader_pick_xyz(reader, 3) && reader_reserve(reader);
    for (size_t number = 1; going && file.at < file.end; number++) {
        Slice line = slice_line(&file);
        if (slice_is(slice_word(&line), "v"))
            going = reader_add_words(reader, &line, 3, number);
    }
}

const PointFormat obj_points = {matches, slice_count_lines, read_points};

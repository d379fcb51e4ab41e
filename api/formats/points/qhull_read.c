// Reads points as Qhull takes them and rbox writes them: the dimension, the count, then a point on each line.
#include "api/formats/points/columns.h"

typedef struct {
    size_t dimensions, count;
    Slice body;
    size_t lines; // before the body
} QhullHeader;

// Reads a line that holds one whole number. Only a comment may follow it.
static bool read_figure(QhullHeader *header, size_t *figure) {
    Slice line, word;
    do {
        line = slice_line(&header->body);
        word = slice_word(&line);
        header->lines++;
    } while (header->body.at < header->body.end && (word.at == word.end || word.at[0] == '#'));
    Slice comment = slice_word(&line);
    double number;
    bool is_row = comment.at < comment.end &&
                  (number_read(comment.at, comment.end, &number) || strchr(",;|", comment.at[0]));
    return slice_whole(word, figure) && !is_row;
}

// The count must stand alone on its line. Otherwise this could be a table whose rows begin with an id and
// a name.
static bool read_header(Slice file, QhullHeader *header) {
    *header = (QhullHeader){.body = file};
    if (!read_figure(header, &header->dimensions))
        return false;
    Slice second = header->body;
    if (!read_figure(header, &header->count))
        return false;
    second = slice_line(&second);
    slice_word(&second);
    Slice rest = slice_word(&second);
    if (header->dimensions > 3 && header->count <= 3) // Qhull allows them either way round
        *header = (QhullHeader){header->count, header->dimensions, header->body, header->lines};
    return (rest.at == rest.end || rest.at[0] == '#') && header->dimensions > 1;
}

static bool matches(Slice file) {
    QhullHeader header;
    return read_header(file, &header);
}

static void read_points(PointReader *reader, Slice file) {
    QhullHeader header;
    read_header(file, &header);
    if (header.dimensions > 3) {
        reader_fail(reader, "has points in %zu dimensions, where two or three are needed", header.dimensions);
        return;
    }
    bool going = reader_check_count(reader, header.count) && reader_pick_xyz(reader, header.dimensions) &&
                 reader_reserve(reader);
    for (size_t number = header.lines + 1; going && header.body.at < header.body.end; number++) {
        Slice line = slice_line(&header.body), rest = line, word = slice_word(&rest);
        if (word.at == word.end || word.at[0] == '#')
            continue;
        going = reader_add_words(reader, &line, header.dimensions, number);
        word = slice_word(&line);
        if (going && word.at < word.end && word.at[0] != '#')
            going =
                reader_fail(reader, "has more than %zu coordinates at line %zu", header.dimensions, number);
    }
    if (going && reader->file.points.count != header.count)
        reader_fail(reader, "is in Qhull's format and announces %zu points, but holds %u", header.count,
                    reader->file.points.count);
}

const PointFormat qhull_points = {matches, slice_count_lines, read_points};

// Reads the vertices and faces of a PLY file, which may be text, or binary in either byte order.
#include "api/formats/points/columns.h"
#include "api/formats/points/scalar.h"

enum {
    MAX_PROPERTIES = 256,
    MAX_ELEMENTS = 16,
};

typedef struct {
    Scalar value;
    Scalar length; // the type of a list's length; its size is 0 if the property is a single value
} PlyProperty;

typedef struct {
    size_t count;
    size_t first, end; // the range of its properties, among those of the file
} PlyElement;

// Only the elements up to the last that is wanted are listed. Those after it are never read.
typedef struct {
    bool is_text, is_big_endian;
    const PlyElement *vertices, *faces; // NULL if there are none
    PointReader *face_reader;           // NULL unless the faces are wanted
    PlyElement elements[MAX_ELEMENTS];
    size_t element_count;
    PlyProperty properties[MAX_PROPERTIES];
    Column columns[MAX_PROPERTIES];
    size_t property_count;
    Slice body;
    size_t line; // the number of the last line that was read
} PlyFile;

static bool read_type(const PlyFile *ply, Slice word, Scalar *type) {
    static const struct {
        const char *name, *other_name;
        char kind;
        size_t size;
    } types[] = {{"char", "int8", 'i', 1},     {"uchar", "uint8", 'u', 1},   {"short", "int16", 'i', 2},
                 {"ushort", "uint16", 'u', 2}, {"int", "int32", 'i', 4},     {"uint", "uint32", 'u', 4},
                 {"float", "float32", 'f', 4}, {"double", "float64", 'f', 8}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        *type = (Scalar){types[i].kind, types[i].size, ply->is_big_endian};
        if (slice_is(word, types[i].name) || slice_is(word, types[i].other_name))
            return true;
    }
    return false;
}

static bool read_property(PlyFile *ply, Slice line) {
    if (ply->element_count == 0 || ply->property_count == MAX_PROPERTIES)
        return false;
    PlyProperty property = {0};
    Slice word = slice_word(&line);
    if (slice_is(word, "list")) {
        if (!read_type(ply, slice_word(&line), &property.length) || property.length.kind == 'f')
            return false;
        word = slice_word(&line);
    }
    if (!read_type(ply, word, &property.value))
        return false;
    ply->columns[ply->property_count] = (Column){slice_word(&line), property.length.size == 0};
    ply->properties[ply->property_count++] = property;
    ply->elements[ply->element_count - 1].end = ply->property_count;
    return true;
}

static bool read_element(PlyFile *ply, Slice line) {
    if (ply->element_count == MAX_ELEMENTS)
        return false;
    PlyElement *element = &ply->elements[ply->element_count++];
    *element = (PlyElement){0, ply->property_count, ply->property_count};
    Slice name = slice_word(&line);
    if (!ply->vertices && slice_is(name, "vertex"))
        ply->vertices = element;
    if (ply->face_reader && !ply->faces && slice_is(name, "face"))
        ply->faces = element;
    return slice_whole(slice_word(&line), &element->count);
}

static bool read_header(Slice file, PlyFile *ply, PointReader *face_reader) {
    *ply = (PlyFile){.face_reader = face_reader, .body = file};
    for (bool is_past = false, is_valid = true; is_valid && ply->body.at < ply->body.end;) {
        Slice line = slice_line(&ply->body), word = slice_word(&line);
        ply->line++;
        is_past |= ply->vertices && (ply->faces || !face_reader) && slice_is(word, "element");
        if (slice_is(word, "end_header"))
            return true;
        if (slice_is(word, "format")) {
            word = slice_word(&line);
            ply->is_text = slice_is(word, "ascii");
            ply->is_big_endian = slice_is(word, "binary_big_endian");
            is_valid = ply->is_text || ply->is_big_endian || slice_is(word, "binary_little_endian");
        } else if (!is_past && slice_is(word, "element")) {
            is_valid = read_element(ply, line);
        } else if (!is_past && slice_is(word, "property")) {
            is_valid = read_property(ply, line);
        }
    }
    return false;
}

static bool holds_corners(const PlyFile *ply, const PlyElement *element, size_t property) {
    Slice name = ply->columns[property].name;
    return element == ply->faces && (slice_is(name, "vertex_indices") || slice_is(name, "vertex_index"));
}

static bool add_corner(const PlyFile *ply, double vertex) {
    return faces_add_corner(ply->face_reader->context, &ply->face_reader->file.faces, vertex);
}

// This and read_text_row return false if the row is incomplete. A property that is a list reads as NaN.
static bool read_binary_row(PlyFile *ply, const PlyElement *element, double *row) {
    for (size_t i = element->first; i < element->end; i++) {
        const PlyProperty *property = &ply->properties[i];
        if (slice_size(ply->body) < property->length.size)
            return false;
        double length = property->length.size ? scalar_read(property->length, ply->body.at) : 1;
        ply->body.at += property->length.size;
        if (length < 0 || (size_t)length * property->value.size > slice_size(ply->body))
            return false;
        for (size_t corner = 0; holds_corners(ply, element, i) && corner < (size_t)length; corner++)
            if (!add_corner(ply, scalar_read(property->value, ply->body.at + corner * property->value.size)))
                return false;
        *row++ = property->length.size ? NAN : scalar_read(property->value, ply->body.at);
        ply->body.at += (size_t)length * property->value.size;
    }
    return true;
}

static bool read_text_row(PlyFile *ply, const PlyElement *element, double *row) {
    Slice line, rest;
    do {
        rest = line = slice_line(&ply->body);
        ply->line++;
    } while (slice_size(slice_word(&rest)) == 0 && ply->body.at < ply->body.end);
    for (size_t i = element->first; i < element->end; i++, row++) {
        size_t length = 1;
        bool is_list = ply->properties[i].length.size > 0;
        if (is_list && !slice_whole(slice_word(&line), &length))
            return false;
        for (; length > 0; length--)
            if (!slice_number(slice_word(&line), row) ||
                (holds_corners(ply, element, i) && !add_corner(ply, *row)))
                return false;
        *row = is_list ? NAN : *row;
    }
    return slice_size(slice_word(&line)) == 0;
}

static bool read_rows(PointReader *reader, PlyFile *ply, const PlyElement *element, bool is_kept) {
    double row[MAX_PROPERTIES];
    for (size_t i = 0; i < element->count && element->first < element->end; i++) {
        if (ply->is_text && !read_text_row(ply, element, row))
            return reader_fail(reader,
                               "has a row at line %zu that is not the %zu numbers its PLY header lists",
                               ply->line, element->end - element->first);
        if (!ply->is_text && !read_binary_row(ply, element, row))
            return reader_fail(reader, "is a PLY file that ends after %zu of %zu rows", i, element->count);
        if (element == ply->faces && !faces_end_face(reader->context, &reader->file.faces))
            return false;
        if (is_kept &&
            !reader_add_row(reader, row, ply->is_text ? "line" : "vertex", ply->is_text ? ply->line : i))
            return false;
    }
    return true;
}

static bool matches(Slice file) {
    Slice line = slice_line(&file);
    return slice_is(slice_word(&line), "ply") && slice_size(slice_word(&line)) == 0;
}

static size_t most_points(Slice file) {
    PlyFile ply;
    if (!read_header(file, &ply, NULL) || !ply.vertices)
        return 0;
    return MIN(ply.vertices->count, slice_size(file));
}

static void read_points(PointReader *reader, Slice file) {
    PlyFile ply;
    if (!read_header(file, &ply, reader_wants_faces(reader) ? reader : NULL)) {
        reader_fail(reader, "has a PLY header that cannot be read at line %zu", ply.line);
        return;
    }
    if (!ply.vertices)
        return;
    const PlyElement *vertices = ply.vertices,
                     *last = ply.faces && ply.faces > vertices ? ply.faces : vertices;
    bool going = reader_check_count(reader, vertices->count) &&
                 reader_pick(reader, ply.columns + vertices->first, vertices->end - vertices->first) &&
                 reader_reserve(reader);
    for (const PlyElement *element = ply.elements; going && element <= last; element++)
        going = read_rows(reader, &ply, element, element == vertices);
}

const PointFormat ply_points = {matches, most_points, read_points};

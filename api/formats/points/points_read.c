#include "api/formats/points/points_read.h"

#include "api/formats/foreign.h"
#include "api/formats/points/columns.h"
#include "api/io/utf16.h"

#include <stdio.h>

#define READER_MEMORY ((size_t)2 << 20) // what a reader needs beside the points
// A preview would have to convert all of a UTF-16 file, so a larger one than this gets none.
#define MAX_PREVIEWED_UTF16 ((size_t)1 << 20)

// The formats are tried in this order. Text that is in none of the others is read as a table.
static const PointFormat *const binary_formats[] = {&npy_points,   &las_points,        &glb_points,
                                                    &shape_points, &binary_stl_points, NULL};
static const PointFormat *const text_formats[] = {&ply_points,   &stl_points,   &json_points, &obj_points,
                                                  &qhull_points, &table_points, NULL};

static const PointFormat *find_format(const PointFormat *const *formats, Slice file) {
    while (*formats && !(*formats)->matches(file))
        formats++;
    return *formats;
}

// A file that has passed through several programs may have a mark from each.
static Slice without_marks(Slice file) {
    while (slice_starts(file, UTF8_MARK))
        file = slice_without_mark(file);
    return file;
}

static const PointFormat *find_text_format(Slice text) {
    return find_format(text_formats, reader_start_of(text));
}

static PointSurvey survey_as(const PointFormat *format, Slice file) {
    return format->survey ? format->survey(file) : (PointSurvey){format->most_points(file)};
}

PointSurvey points_survey(const uint8_t *bytes, size_t size) {
    Slice file = {(const char *)bytes, (const char *)bytes + size}, text = without_marks(file);
    const PointFormat *format = find_format(binary_formats, file);
    PointSurvey survey;
    if (format)
        survey = survey_as(format, file);
    else if (utf16_encoding(file))
        survey = (PointSurvey){slice_count_lines(file) + slice_count(file, ','), utf16_converted_size(file)};
    else
        survey = survey_as(find_text_format(text), text);
    survey.most_points = MIN(survey.most_points, POINTS_MAX);
    survey.memory += READER_MEMORY + survey.most_points * sizeof(Point3);
    return survey;
}

static const char *foreign_refusal(Slice file) {
    return foreign_format((const uint8_t *)file.at, slice_size(file));
}

static void read_as(const PointFormat *format, PointReader *reader, Slice file) {
    if (reader->choice->layer && format != &shape_points && format != &json_points)
        reader_fail(reader, "has no layers for \"layer\" to pick from, as only files of shapes do");
    if (format->most_points)
        reader->most_points = reader_is_previewing(reader) ? reader->wanted : format->most_points(file);
    format->read(reader, file);
    if (reader->file.points.count == 0 && !reader->is_undecided)
        reader_fail(reader, "holds no points");
    if (reader_is_previewing(reader) || !context_ok(reader->context))
        return;
    const PointKeys *keys = &reader->file.keys;
    if (keys->count == 1 && slice_is(keys_json(keys->text, keys->starts, 0), "null"))
        reader_fail(reader, "has no point with a value for \"group_by\"");
    if (reader->choice->wants_faces)
        faces_finish(reader->context, &reader->file.faces, &reader->file.points);
}

// A foreign text format could pass for a table, so it is refused unread. JSON that only resembles one, such
// as glTF, may hold points after all.
static void read_text(PointReader *reader, Slice text) {
    const PointFormat *format = find_text_format(text);
    const char *refusal = foreign_refusal(text);
    Context *context = reader->context;
    if (refusal && format != &json_points) {
        reader_fail(reader, "%s", refusal);
        return;
    }
    read_as(format, reader, text);
    if (refusal && context->status == STATUS_INVALID && reader->file.points.count == 0)
        snprintf(context->message, sizeof context->message, "%s", refusal);
}

static void read_utf16(PointReader *reader, Slice file) {
    if (reader_is_previewing(reader) && slice_size(file) > MAX_PREVIEWED_UTF16)
        return;
    Slice text = utf16_to_utf8(reader->context, file, utf16_encoding(file));
    if (context_ok(reader->context))
        read_text(reader, without_marks(text));
}

static PointFile read_some(Context *context, Slice file, const ColumnChoice *columns, size_t wanted) {
    PointReader reader = {.context = context, .choice = columns, .wanted = wanted};
    const PointFormat *format = find_format(binary_formats, file);
    if (format)
        read_as(format, &reader, file);
    else if (utf16_encoding(file) && !foreign_refusal(file))
        read_utf16(&reader, file);
    else
        read_text(&reader, without_marks(file));
    return context_ok(context) ? reader.file : (PointFile){0};
}

PointFile points_read(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns) {
    return read_some(context, (Slice){(const char *)bytes, (const char *)bytes + size}, columns, SIZE_MAX);
}

int points_preview(Context *context, const uint8_t *bytes, size_t size, const ColumnChoice *columns,
                   size_t count) {
    Slice file = {(const char *)bytes, (const char *)bytes + size};
    return read_some(context, file, columns, count).points.dimensions;
}

PointFile points_of_rows(Context *context, const double *rows, size_t count, int width,
                         const ColumnChoice *columns) {
    PointReader reader = {.context = context, .choice = columns, .most_points = count, .wanted = SIZE_MAX};
    bool going = reader_pick_xyz(&reader, (size_t)width) && reader_reserve(&reader);
    for (size_t i = 0; going && i < count; i++)
        going = reader_add_row(&reader, rows + i * (size_t)width, "point", i);
    return reader.file;
}

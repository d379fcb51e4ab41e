// Reads points from delimited text. From where its data begins, every row must be a point, a comment or
// blank.
#include "api/formats/points/table/table_layout.h"
#include "api/formats/points/table/wkt.h"

#include <strings.h>

#define BINARY_SNIFF_BYTES 1024

typedef struct {
    PointReader *reader;
    Table table;
    TableRecord spare;             // for a second look at some lines
    bool reads_wkt;                // the points are in one column, as well-known text
    size_t most_width;             // the most values that a row may have
    size_t skipped_rows;           // titles and comments
    size_t first_skipped;          // the line of the first of those
    size_t point_line, comma_line; // the first line with each kind of decimal mark; 0 if there is none
    bool is_comma_sure;            // some number's comma could only be a decimal mark
} TableReading;

static size_t row_width(const Table *table, const TableRecord *record) {
    return table->data.delimiter == ' ' ? record->count : record->width;
}

// Whether the record would be read as a point.
static bool fits_table(const TableReading *reading, const TableRecord *record) {
    const Table *table = &reading->table;
    double point[3];
    bool fits = row_width(table, record) >= table->least_width;
    if (reading->reads_wkt)
        return fits && wkt_point(record->fields[table->wkt_column], point) > 0;
    for (int axis = 0; fits && axis < reading->reader->file.points.dimensions; axis++)
        fits = table_number(record->fields[reading->reader->picked[axis]], point) != NUMBER_NONE;
    return fits;
}

static void note_skipped(TableReading *reading) {
    const TableRecord *record = &reading->table.record;
    if (reading->skipped_rows++ == 0)
        reading->first_skipped = record->line;
    if (record->is_comment && fits_table(reading, record))
        context_warn(reading->reader->context, "row_left_out",
                     "line %zu fits the table, but was left out as a comment; if it is a point, put its "
                     "first cell in quotes",
                     record->line);
}

static void skip_titles(TableReading *reading, Slice file) {
    Table *table = &reading->table;
    TableCursor cursor = {file, table->data.delimiter, 0};
    const TableRecord *record = &table->record;
    while (cursor.rest.at < table->data.rest.at && table_next(&cursor, &table->record))
        if (record->count > 0 && record->line != table->header_line && record->line != table->count_line)
            note_skipped(reading);
}

// Two stray quotes make one row of all the lines between them. That shows in several of those lines fitting
// the table by themselves.
static void check_joined_lines(TableReading *reading, Slice lines) {
    size_t fitting = 0;
    while (lines.at < lines.end && fitting < 2) {
        TableCursor line = {slice_line(&lines), reading->table.data.delimiter, 0};
        fitting += table_next(&line, &reading->spare) && fits_table(reading, &reading->spare);
    }
    if (fitting == 2)
        context_warn(reading->reader->context, "row_left_out",
                     "a quoted cell runs from line %zu to line %zu, over lines that fit the table; if they "
                     "are points, remove the stray quotes",
                     reading->table.record.line, reading->table.data.lines);
}

static bool fail_field(TableReading *reading, size_t column) {
    char text[EXCERPT_SIZE], name[EXCERPT_SIZE];
    const TableRecord *record = &reading->table.record;
    slice_excerpt(record->fields[column], text);
    slice_excerpt(reading->table.columns[column].name, name);
    if (!name[0])
        *number_write_integer(name, (int64_t)column) = '\0';
    if (!text[0])
        return reader_fail(reading->reader, "has no value at line %zu in column %s", record->line, name);
    bool is_grouped = text[strspn(text, "+-0123456789.,' \xc2\xa0\xe2\x80\xaf")] == '\0' && strlen(text) > 4;
    return reader_fail(reading->reader, "has \"%s\" at line %zu in column %s, which is not a number%s", text,
                       record->line, name, is_grouped ? "; write it without thousands separators" : "");
}

static bool read_field(TableReading *reading, size_t column, double *value) {
    Slice field = reading->table.record.fields[column];
    NumberForm form = table_number(field, value);
    if (form == NUMBER_NONE)
        return fail_field(reading, column);
    if (form != NUMBER_PLAIN && !reading->comma_line)
        reading->comma_line = reading->table.record.line;
    if (!reading->point_line && memchr(field.at, '.', slice_size(field)))
        reading->point_line = reading->table.record.line;
    reading->is_comma_sure |= form == NUMBER_COMMA;
    if (reading->comma_line && reading->point_line)
        return reader_fail(reading->reader,
                           "has a number with a comma at line %zu and one with a point at line %zu; use one "
                           "decimal mark and no thousands separators",
                           reading->comma_line, reading->point_line);
    return true;
}

static bool read_wkt(TableReading *reading) {
    const Table *table = &reading->table;
    Slice cell = table->record.fields[table->wkt_column];
    double point[3] = {0};
    if (wkt_point(cell, point) >= reading->reader->file.points.dimensions)
        return reader_add_row(reading->reader, point, "line", table->record.line);
    char text[EXCERPT_SIZE];
    slice_excerpt(cell, text);
    return reader_fail(reading->reader, "has \"%s\" at line %zu, which is not a WKT point like the first",
                       text, table->record.line);
}

static bool read_row(TableReading *reading, double *row) {
    PointReader *reader = reading->reader;
    const Table *table = &reading->table;
    const TableRecord *record = &table->record;
    bool is_long = record->count > reading->most_width;
    if (is_long || row_width(table, record) < table->least_width)
        return reader_fail(reader, "has %zu value%s at line %zu, where the table has %zu columns%s",
                           record->count, record->count == 1 ? "" : "s", record->line, table->width,
                           is_long ? "; with \"columns\", values after those that it picks do no harm" : "");
    if (reader->choice->is_grouped) {
        Slice cell = reader->key_column < record->count ? record->fields[reader->key_column] : slice_of("");
        if (!keys_take_text(reader->context, &reader->file.keys, cell, true))
            return false;
    }
    if (reading->reads_wkt)
        return read_wkt(reading);
    for (int axis = 0; axis < reader->file.points.dimensions; axis++)
        if (!read_field(reading, reader->picked[axis], &row[reader->picked[axis]]))
            return false;
    return reader_add_row(reader, row, "line", record->line);
}

// A row of totals at the foot of a spreadsheet would otherwise be taken for a point.
static void check_last_row(PointReader *reader, Slice label, size_t line) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "mean", "average"};
    label.end -= label.at < label.end && label.end[-1] == ':';
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (slice_is_any_case(label, labels[i]))
            reader_fail(reader,
                        "ends with a row named \"%s\" at line %zu; remove it, or rename it if it is a point",
                        labels[i], line);
}

static bool check_count(const TableReading *reading) {
    const Table *table = &reading->table;
    uint32_t count = reading->reader->file.points.count;
    return !table->count_line || count == table->announced ||
           reader_fail(reading->reader, "announces %zu points by line %zu, but holds %u", table->announced,
                       table->count_line, count);
}

// A PTS file may hold several scans, each after its own count. Returns whether the row is such a count.
static bool take_count(TableReading *reading) {
    Table *table = &reading->table;
    size_t count;
    if (!table->count_line || reading->reader->file.points.count != table->announced ||
        !table_is_count(&table->record, &count))
        return false;
    table->announced += count;
    table->count_line = table->record.line;
    return true;
}

// Returns whether it read them all.
static bool read_rows(TableReading *reading) {
    Table *table = &reading->table;
    const TableRecord *record = &table->record;
    double row[POINT_MAX_COLUMNS];
    Slice last_label = slice_of("");
    size_t last_line = 0;
    for (const char *at = table->data.rest.at; table_next(&table->data, &table->record);
         at = table->data.rest.at) {
        if (record->count == 0 || take_count(reading))
            continue;
        if (record->is_comment) {
            note_skipped(reading);
            continue;
        }
        if (table->data.lines > record->line)
            check_joined_lines(reading, (Slice){at, table->data.rest.at});
        if (!read_row(reading, row))
            return false;
        last_label = record->fields[0];
        last_line = record->line;
    }
    check_last_row(reading->reader, last_label, last_line);
    return check_count(reading);
}

static void report_doubts(const TableReading *reading) {
    PointReader *reader = reading->reader;
    if (reading->comma_line && !reading->is_comma_sure && reading->table.data.delimiter != ';')
        reader_fail(
            reader,
            "has a number at line %zu whose comma may mark decimals or thousands; write numbers with a "
            "decimal point and no thousands separators",
            reading->comma_line);
    if (reading->skipped_rows)
        context_warn(reader->context, "lines_skipped",
                     "%zu line%s of titles or comments held no point, from line %zu on",
                     reading->skipped_rows, reading->skipped_rows == 1 ? "" : "s", reading->first_skipped);
}

// Also settles how many values a row may have. Those after the columns that a request picks do no harm.
static bool pick_columns(TableReading *reading) {
    PointReader *reader = reading->reader;
    Table *table = &reading->table;
    bool is_asked = reader->choice->count > 0;
    reading->most_width = is_asked ? SIZE_MAX : table->width;
    reading->reads_wkt =
        table->wkt_dimensions > 0 && !columns_are_named(reader, table->columns, table->width);
    reader->key_place = reading->reads_wkt ? KEY_APART : KEY_IN_COLUMN;
    if (reading->reads_wkt) {
        if (reader->choice->is_grouped && !reader_pick_key(reader, table->columns, table->width))
            return false;
        table->least_width = MAX(table->least_width, table->wkt_column + 1);
        return reader_pick_xyz(reader, (size_t)table->wkt_dimensions);
    }
    if (!reader_pick(reader, table->columns, table->width))
        return false;
    table->least_width = is_asked ? 0 : table->least_width;
    for (int axis = 0; axis < reader->file.points.dimensions; axis++)
        table->least_width = MAX(table->least_width, reader->picked[axis] + 1);
    return true;
}

static bool matches(Slice file) {
    return true;
}

static void read_points(PointReader *reader, Slice file) {
    Context *context = reader->context;
    if (file.at == file.end)
        reader_fail(reader, "holds no points: it is an empty file");
    if (memchr(file.at, 0, MIN(slice_size(file), BINARY_SNIFF_BYTES)))
        reader_fail(reader, "is not text, since it holds NUL bytes, and not NPY, LAS, GLB, PLY, a file of "
                            "shapes or a whole STL file");
    TableReading reading = {.reader = reader,
                            .table = {.choice = reader->choice,
                                      .record.fields = CONTEXT_NEW_HOST(context, Slice, POINT_MAX_COLUMNS),
                                      .columns = CONTEXT_NEW_HOST(context, Column, POINT_MAX_COLUMNS + 1)},
                            .spare.fields = CONTEXT_NEW_HOST(context, Slice, POINT_MAX_COLUMNS)};
    if (!context_ok(context))
        return;
    if (!table_examine(&reading.table, file)) {
        reader_fail(reader, "holds no points: it does not begin as a table with rows of numbers, as JSON or "
                            "as another known format does");
        return;
    }
    if (!pick_columns(&reading) || !reader_reserve(reader))
        return;
    skip_titles(&reading, file);
    if (read_rows(&reading))
        report_doubts(&reading);
}

const PointFormat table_points = {matches, slice_count_lines, read_points};

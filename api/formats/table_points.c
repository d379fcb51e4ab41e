// Points from delimited text. The first rows show the delimiter, where the data begins and whether it has a
// header. From there on every row must be a point, a comment or blank.
#include "api/formats/table.h"

#include <strings.h>

enum {
    SNIFF_ROWS = 200,
    SNIFF_BYTES = 1024,
    MIN_COUNTED_ROWS = 4, // before a column that counts up is suspected of being an id
};

typedef struct {
    PointReader *reader;
    Table table; // at the first row of data, once that is found
    Record record;
    Column *columns;
    size_t width;        // columns
    size_t least_width;  // that a row may have
    size_t skipped_rows; // titles and comments
    size_t first_skipped;
    size_t point_line, comma_line; // the first with each kind of decimal mark; 0 for none
    bool is_comma_sure;
} Reading;

static size_t count_numbers(const Record *record) {
    size_t count = 0;
    double value;
    for (size_t i = 0; i < record->count; i++)
        count += table_number(record->fields[i], &value) != NUMBER_NONE;
    return count;
}

// The one that gives most rows two numbers, and then the one that leaves the least text between them.
static char find_delimiter(Slice file, Record *record) {
    char best = ',';
    size_t best_score = 0;
    for (const char *delimiter = "\t;|, "; *delimiter; delimiter++) {
        Table table = {file, *delimiter, 0};
        size_t score = 0;
        for (int row = 0; row < SNIFF_ROWS && table_next(&table, record); row += !record->is_comment) {
            size_t numbers = record->is_comment ? 0 : count_numbers(record);
            score += numbers < 2 ? 0
                                 : 2 * (size_t)POINT_MAX_COLUMNS -
                                       (*delimiter == ',' || *delimiter == ' ') * (record->count - numbers);
        }
        if (score > best_score) {
            best = *delimiter;
            best_score = score;
        }
    }
    return best;
}

static bool names_coordinates(const Reading *reading) {
    const Record *record = &reading->record;
    const ColumnChoice *choice = reading->reader->choice;
    unsigned axes = 0, asked = 0;
    for (size_t i = 0; i < record->count; i++) {
        int axis = column_axis(record->fields[i]);
        axes |= axis < 0 ? 0 : 1U << axis;
        for (axis = 0; axis < MIN(choice->count, 2); axis++)
            asked |= (unsigned)(choice->names[axis] && slice_is(record->fields[i], choice->names[axis]))
                     << axis;
    }
    return asked == 3 || ((axes & 3) == 3 && count_numbers(record) < 2);
}

// As pandas writes a frame with no names: ",0,1".
static bool is_numbered_header(const Record *record) {
    size_t number;
    for (size_t i = 1; i < record->count; i++)
        if (!slice_whole(record->fields[i], &number) || number != i - 1)
            return false;
    return record->count > 2 && slice_size(record->fields[0]) == 0;
}

typedef struct {
    Table header, data; // each stands before its row
    bool has_header, has_data, is_named;
} Layout;

// A header that names the coordinates settles the matter. Otherwise the data begins with the rows that have
// numbers in them, faulty ones included, and the row before may be a header.
static Layout find_layout(Reading *reading) {
    Layout layout = {0};
    Table table = reading->table;
    Record *record = &reading->record;
    size_t rows = 0, full_rows = 0;
    for (Table before = table; rows < SNIFF_ROWS && table_next(&table, record); before = table) {
        size_t numbers = count_numbers(record);
        rows += !record->is_comment && record->count > 0;
        if (record->count == 0 || (record->is_comment && (layout.has_data || layout.is_named)))
            continue;
        bool is_named = names_coordinates(reading) || (rows == 1 && is_numbered_header(record));
        if (is_named && (layout.is_named ? !layout.has_data : full_rows < MIN_COUNTED_ROWS)) {
            layout = (Layout){.header = before, .has_header = true, .is_named = !record->is_comment};
        } else if (!record->is_comment && !layout.has_data && (numbers > 0 || layout.is_named)) {
            layout.data = before;
            layout.has_data = true;
        } else if (numbers == 0 && full_rows == 0 && !layout.is_named) {
            layout = (Layout){.header = before, .has_header = true};
        }
        full_rows += numbers >= 2 && !record->is_comment;
    }
    return layout;
}

// The width is the one that most of the first rows have, so that a faulty first row is the one blamed.
static void survey_columns(Reading *reading) {
    Table table = reading->table;
    Record *record = &reading->record;
    size_t rows = 0, lead = 0;
    uint8_t numbers[POINT_MAX_COLUMNS] = {0}, filled[POINT_MAX_COLUMNS] = {0};
    double first = 0, value;
    bool counts_up = true;
    while (rows < SNIFF_ROWS && table_next(&table, record)) {
        if (record->is_comment || record->count == 0)
            continue;
        size_t width = table.delimiter == ' ' ? record->count : record->width;
        reading->width = lead == 0 && (rows != 2 || width != reading->width) ? width : reading->width;
        lead = width == reading->width ? lead + 1 : lead - 1;
        for (size_t i = 0; i < record->count; i++) {
            numbers[i] += table_number(record->fields[i], &value) != NUMBER_NONE;
            filled[i] += slice_size(record->fields[i]) > 0;
        }
        counts_up &= table_number(record->fields[0], &value) != NUMBER_NONE;
        first = rows == 0 ? value : first;
        counts_up = counts_up && value == first + (double)rows && first == floor(first);
        rows++;
    }
    for (size_t i = 0; i < POINT_MAX_COLUMNS; i++)
        reading->columns[i] = (Column){slice_of(""), numbers[i] > 0 && 2 * numbers[i] >= filled[i], false};
    reading->columns[0].counts_up = counts_up && rows >= MIN_COUNTED_ROWS;
    while (reading->width > 1 && filled[reading->width - 1] == 0)
        reading->width--;
    reading->least_width = reading->width;
}

// Returns whether the row is a header and no title. R leaves out the name of its first column.
static bool read_names(Reading *reading, const Layout *layout) {
    Table table = layout->header;
    Record *record = &reading->record;
    table_next(&table, record);
    bool is_named = layout->is_named || (record->is_comment && names_coordinates(reading));
    bool is_quoted = record->fields[0].at > layout->header.rest.at && record->fields[0].at[-1] == '"';
    size_t shift =
        record->count + 1 == reading->width && record->count > 1 && is_quoted && !record->is_comment;
    if (record->count + shift != reading->width && (!is_named || record->is_comment))
        return false;
    if (record->is_comment && !is_named)
        return false;
    for (size_t i = 0; i < record->count; i++)
        reading->columns[i + shift].name = record->fields[i];
    reading->width = record->count + shift;
    reading->least_width = MIN(reading->least_width, reading->width);
    return true;
}

static void note_skipped(Reading *reading, size_t line) {
    if (reading->skipped_rows++ == 0)
        reading->first_skipped = line;
}

static bool find_columns(Reading *reading) {
    Layout layout = find_layout(reading);
    if (!layout.has_data)
        return false;
    Table start = reading->table;
    reading->table = layout.data;
    survey_columns(reading);
    size_t header_line = layout.has_header && read_names(reading, &layout) ? layout.header.lines + 1 : 0;
    while (start.rest.at < layout.data.rest.at && table_next(&start, &reading->record))
        if (reading->record.count > 0 && reading->record.line != header_line)
            note_skipped(reading, reading->record.line);
    return reader_pick(reading->reader, reading->columns, reading->width);
}

static bool fail_field(Reading *reading, size_t column) {
    char text[EXCERPT_SIZE], name[EXCERPT_SIZE];
    const Record *record = &reading->record;
    slice_excerpt(record->fields[column], text);
    slice_excerpt(reading->columns[column].name, name);
    if (!name[0])
        *number_write_integer(name, (int64_t)column) = '\0';
    if (!text[0])
        return reader_fail(reading->reader, "has no value at line %zu in column %s", record->line, name);
    bool is_grouped = text[strspn(text, "+-0123456789.,' \xc2\xa0\xe2\x80\xaf")] == '\0' && strlen(text) > 4;
    return reader_fail(reading->reader, "has \"%s\" at line %zu in column %s, which is not a number%s", text,
                       record->line, name, is_grouped ? "; write it without thousands separators" : "");
}

static bool read_field(Reading *reading, size_t column, double *value) {
    Slice field = reading->record.fields[column];
    NumberForm form = table_number(field, value);
    if (form == NUMBER_NONE)
        return fail_field(reading, column);
    if (form != NUMBER_PLAIN && !reading->comma_line)
        reading->comma_line = reading->record.line;
    if (!reading->point_line && memchr(field.at, '.', slice_size(field)))
        reading->point_line = reading->record.line;
    reading->is_comma_sure |= form == NUMBER_COMMA;
    if (reading->comma_line && reading->point_line)
        return reader_fail(reading->reader,
                           "has a number with a comma at line %zu and one with a point at line %zu; use one "
                           "decimal mark and no thousands separators",
                           reading->comma_line, reading->point_line);
    return true;
}

static bool read_row(Reading *reading, double *row) {
    PointReader *reader = reading->reader;
    const Record *record = &reading->record;
    size_t width = reading->table.delimiter == ' ' ? record->count : record->width;
    if (record->count > reading->width || width < reading->least_width)
        return reader_fail(reader, "has %zu value%s at line %zu, where the table has %zu columns",
                           record->count, record->count == 1 ? "" : "s", record->line, reading->width);
    for (int axis = 0; axis < reader->file.points.dimensions; axis++)
        if (!read_field(reading, reader->picked[axis], &row[reader->picked[axis]]))
            return false;
    return reader_add_row(reader, row, "line", record->line);
}

// A spreadsheet's closing sums would pass for a point.
static void check_last_row(PointReader *reader, Slice label, size_t line) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "mean", "average"};
    label.end -= label.at < label.end && label.end[-1] == ':';
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (slice_size(label) == strlen(labels[i]) &&
            strncasecmp(label.at, labels[i], slice_size(label)) == 0)
            reader_fail(reader,
                        "ends with a row named \"%s\" at line %zu; remove it, or rename it if it is a point",
                        labels[i], line);
}

static void read_rows(Reading *reading) {
    PointReader *reader = reading->reader;
    double row[POINT_MAX_COLUMNS];
    Slice last_label = slice_of("");
    size_t last_line = 0;
    for (int axis = 0; axis < reader->file.points.dimensions; axis++)
        reading->least_width = MAX(reading->least_width, reader->picked[axis] + 1);
    while (table_next(&reading->table, &reading->record)) {
        if (reading->record.count == 0)
            continue;
        if (reading->record.is_comment) {
            note_skipped(reading, reading->record.line);
            continue;
        }
        if (!read_row(reading, row))
            return;
        last_label = reading->record.fields[0];
        last_line = reading->record.line;
    }
    check_last_row(reader, last_label, last_line);
    if (reading->comma_line && !reading->is_comma_sure && reading->table.delimiter != ';')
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

static const char *binary_kind(Slice file) {
    if (slice_starts(file, "PK\3\4"))
        return "a ZIP archive, as spreadsheets and NPZ files are; save it as CSV or NPY";
    if (slice_starts(file, "\x1f\x8b"))
        return "compressed with gzip; unpack it first";
    if (memchr(file.at, 0, MIN(slice_size(file), SNIFF_BYTES)))
        return "not text, since it holds NUL bytes, and not NPY, PLY or a whole STL file";
    return NULL;
}

static bool matches(Slice file) {
    return true;
}

static void read_points(PointReader *reader, Slice file) {
    Context *context = reader->context;
    if (binary_kind(file))
        reader_fail(reader, "is %s", binary_kind(file));
    Reading reading = {.reader = reader,
                       .record.fields = CONTEXT_NEW_HOST(context, Slice, POINT_MAX_COLUMNS),
                       .columns = CONTEXT_NEW_HOST(context, Column, POINT_MAX_COLUMNS + 1)};
    if (!context_ok(context))
        return;
    reading.table = (Table){file, find_delimiter(file, &reading.record), 0};
    if (find_columns(&reading) && reader_reserve(reader))
        read_rows(&reading);
}

const PointFormat table_points = {matches, slice_count_lines, read_points};

#include "api/formats/points/table/table_layout.h"

#include "api/formats/points/table/wkt.h"

enum {
    SNIFF_ROWS = 200,
    MIN_COUNTED_ROWS = 4, // a column must count up for this many rows to be suspected of being an id
};

// A shape in well-known text counts as two.
static size_t count_numbers(const TableRecord *record) {
    size_t count = 0;
    double value;
    for (size_t i = 0; i < record->count; i++) {
        if (table_number(record->fields[i], &value) != NUMBER_NONE)
            count++;
        else if (wkt_is_shape(record->fields[i]))
            count += 2;
    }
    return count;
}

// Picks the delimiter with which most rows hold two numbers or more. Commas and spaces also occur within
// text, so they lose a little for each field that is not a number.
static char find_delimiter(Slice file, TableRecord *record) {
    char best = ',';
    size_t best_score = 0;
    for (const char *delimiter = "\t;|, "; *delimiter; delimiter++) {
        TableCursor cursor = {file, *delimiter, 0};
        size_t score = 0;
        for (int row = 0; row < SNIFF_ROWS && table_next(&cursor, record); row += !record->is_comment) {
            size_t numbers = record->is_comment ? 0 : count_numbers(record);
            score += numbers < 2
                         ? 0
                         : 2 * (size_t)POINT_MAX_COLUMNS - (*delimiter == ',' || *delimiter == ' ') *
                                                               (record->count - MIN(numbers, record->count));
        }
        if (score > best_score) {
            best = *delimiter;
            best_score = score;
        }
    }
    return best;
}

// Whether the row has a heading for each of the first two columns that the request asks for by name.
static bool has_asked_names(const TableRecord *record, const ColumnChoice *choice) {
    int asked = 0, found = 0;
    for (int axis = 0; axis < MIN(choice->count, 2); axis++) {
        bool is_there = false;
        for (size_t i = 0; choice->names[axis] && i < record->count; i++)
            is_there |= slice_is_any_case(record->fields[i], choice->names[axis]);
        asked += choice->names[axis] != NULL;
        found += is_there;
    }
    return asked > 0 && found == asked;
}

static bool names_coordinates(const Table *table) {
    const TableRecord *record = &table->record;
    unsigned axes = 0;
    for (size_t i = 0; i < record->count; i++) {
        int axis = column_axis(record->fields[i]);
        axes |= axis < 0 ? 0 : 1U << axis;
    }
    return has_asked_names(record, table->choice) || ((axes & 3) == 3 && count_numbers(record) < 2);
}

// pandas gives a frame whose columns have no names the header ",0,1".
static bool is_numbered_header(const TableRecord *record) {
    size_t number;
    for (size_t i = 1; i < record->count; i++)
        if (!slice_whole(record->fields[i], &number) || number != i - 1)
            return false;
    return record->count > 2 && slice_size(record->fields[0]) == 0;
}

typedef struct {
    TableCursor header, data; // each stands just before the first of its rows
    bool has_header, has_data, is_named;
    bool is_weakly_named; // then a row of units under the header does not take its place
} TableLayout;

// A row that names the coordinates is the header, and the data follows it. Without one, the data begins at
// the first row that has a number in it, even a faulty row, and the row before that may be the header.
static TableLayout find_layout(Table *table, TableCursor cursor) {
    TableLayout layout = {0};
    TableRecord *record = &table->record;
    size_t rows = 0, full_rows = 0;
    for (TableCursor before = cursor; rows < SNIFF_ROWS && table_next(&cursor, record); before = cursor) {
        size_t numbers = count_numbers(record);
        rows += !record->is_comment && record->count > 0;
        if (record->count == 0 || (record->is_comment && (layout.has_data || layout.is_named)))
            continue;
        bool is_named = names_coordinates(table) || (rows == 1 && is_numbered_header(record));
        if (is_named && (layout.is_named ? !layout.has_data : full_rows < MIN_COUNTED_ROWS)) {
            layout = (TableLayout){.header = before, .has_header = true, .is_named = !record->is_comment};
        } else if (!record->is_comment && !layout.has_data && (numbers > 0 || layout.is_named)) {
            layout.data = before;
            layout.has_data = true;
        } else if (numbers == 0 && full_rows == 0 && !layout.is_named && !layout.is_weakly_named) {
            layout = (TableLayout){.header = before, .has_header = true};
            layout.is_weakly_named =
                !record->is_comment && headings_name_weakly(record->fields, record->count);
        }
        full_rows += numbers >= 2 && !record->is_comment;
    }
    return layout;
}

// What the first rows hold in one column.
typedef struct {
    uint8_t numbers, filled, changes, rises, steps; // how many cells; a step is a rise by one
    double last;
} Tally;

static void tally_cell(Table *table, size_t index, Tally *tally) {
    Slice cell = table->record.fields[index];
    Column *column = &table->columns[index];
    double value, point[3];
    tally->filled += slice_size(cell) > 0;
    if (table_number(cell, &value) == NUMBER_NONE) {
        column->is_wkt |= wkt_is_shape(cell);
        if (table->wkt_dimensions == 0 && (table->wkt_dimensions = wkt_point(cell, point)) > 0)
            table->wkt_column = index;
        return;
    }
    column->has_fractions |= value != floor(value);
    if (tally->numbers++ > 0) {
        tally->changes += value != tally->last && value >= 0 && tally->last >= 0;
        tally->rises += value > tally->last;
        tally->steps += value == tally->last + 1;
    }
    tally->last = value;
}

static void judge_column(Column *column, const Tally *tally, size_t rows) {
    bool may_count = !column->has_fractions && rows >= MIN_COUNTED_ROWS;
    column->is_numeric = tally->numbers > 0 && 2 * tally->numbers >= tally->filled;
    column->may_number = may_count && tally->changes == rows - 1;
    column->rises = column->may_number && tally->rises == rows - 1;
    column->counts_up = may_count && tally->steps == rows - 1;
}

// Finds the number of columns, and what they hold. The number is put to a majority vote among the first rows
// (by Boyer and Moore's method), so that if the very first is faulty, it is the one blamed.
static void survey_columns(Table *table) {
    TableCursor cursor = table->data;
    TableRecord *record = &table->record;
    size_t rows = 0, lead = 0, count;
    Tally tallies[POINT_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < POINT_MAX_COLUMNS; i++)
        table->columns[i] = (Column){slice_of("")};
    while (rows < SNIFF_ROWS && table_next(&cursor, record)) {
        if (record->is_comment || record->count == 0 || (table->count_line && table_is_count(record, &count)))
            continue;
        size_t width = cursor.delimiter == ' ' ? record->count : record->width;
        table->width = lead == 0 && (rows != 2 || width != table->width) ? width : table->width;
        lead = width == table->width ? lead + 1 : lead - 1;
        for (size_t i = 0; i < record->count; i++)
            tally_cell(table, i, &tallies[i]);
        rows++;
    }
    for (size_t i = 0; i < POINT_MAX_COLUMNS; i++)
        judge_column(&table->columns[i], &tallies[i], rows);
    while (table->width > 1 && tallies[table->width - 1].filled == 0)
        table->width--;
    table->least_width = table->width;
}

// Names the columns after the header. Returns false if that row turns out to be only a title. R gives its
// first column no name, so a quoted header that is one name short is shifted by one.
static bool read_names(Table *table, const TableLayout *layout) {
    TableCursor cursor = layout->header;
    TableRecord *record = &table->record;
    table_next(&cursor, record);
    bool is_named = layout->is_named || (layout->is_weakly_named && record->count >= table->width) ||
                    (record->is_comment && names_coordinates(table));
    bool is_quoted = record->fields[0].at > layout->header.rest.at && record->fields[0].at[-1] == '"';
    size_t shift = record->count + 1 == table->width && record->count > 1 && is_quoted && !record->is_comment;
    if (record->count + shift != table->width && (!is_named || record->is_comment))
        return false;
    if (record->is_comment && !is_named)
        return false;
    for (size_t i = 0; i < record->count; i++)
        table->columns[i + shift].name = record->fields[i];
    table->width = record->count + shift;
    table->least_width = MIN(table->least_width, table->width);
    return true;
}

bool table_is_count(const TableRecord *record, size_t *count) {
    return record->count == 1 && !record->is_comment && slice_whole(record->fields[0], count);
}

// Data that begins with one whole number alone begins with a count of its rows. Above a header that names the
// coordinates, such a line is only a title.
static TableLayout pass_count(Table *table, TableLayout layout) {
    TableCursor cursor = layout.data;
    if (layout.is_named || !table_next(&cursor, &table->record) ||
        !table_is_count(&table->record, &table->announced))
        return layout;
    table->count_line = table->record.line;
    return find_layout(table, cursor);
}

// A PTS file has x, y and z, and then an intensity, a colour or both.
static void name_as_pts(Table *table) {
    static const char *const names[] = {"x", "y", "z"};
    Column *columns = table->columns;
    if (table->data.delimiter != ' ' || table->width <= 3 ||
        column_may_be_id(&columns[0], &columns[1], &columns[2]))
        return;
    for (size_t axis = 0; axis < 3; axis++)
        if (!columns[axis].is_numeric)
            return;
    for (size_t axis = 0; axis < 3; axis++)
        columns[axis].name = slice_of(names[axis]);
}

bool table_examine(Table *table, Slice file) {
    Slice start = reader_start_of(file);
    TableLayout layout = find_layout(table, (TableCursor){start, find_delimiter(start, &table->record), 0});
    if (layout.has_data)
        layout = pass_count(table, layout);
    if (!layout.has_data)
        return false;
    table->data = layout.data;
    survey_columns(table);
    if (layout.has_header && read_names(table, &layout))
        table->header_line = layout.header.lines + 1;
    else if (table->count_line)
        name_as_pts(table);
    table->data.rest.end = file.end;
    return true;
}

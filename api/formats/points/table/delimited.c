#include "api/formats/points/table/delimited.h"

#include <ctype.h>

#define MAX_NUMBER_SIZE 400
#define MINUS_SIGN "\xe2\x88\x92"
#define NO_BREAK_SPACE "\xc2\xa0"
#define END_OF_FILE '\x1a' // Ctrl-Z, with which old Windows programs end a file

static bool is_blank(const TableCursor *table, char character) {
    return character == ' ' || character == END_OF_FILE || (character == '\t' && table->delimiter != '\t');
}

static const char *skip_blanks(const TableCursor *table, const char *at) {
    while (at < table->rest.end && is_blank(table, *at))
        at++;
    return at;
}

static const char *field_end(const TableCursor *table, const char *at) {
    const char *end = table->rest.end;
    char delimiter = table->delimiter, other = delimiter == ' ' ? '\t' : '\n';
    while (at < end && *at != delimiter && (*at > '\r' || (*at != '\n' && *at != '\r' && *at != other)))
        at++;
    return at;
}

// Whether the two quotes are each all of a cell, on different lines, and so mean "the same as above".
static bool are_ditto_marks(const TableCursor *table, const char *first, const char *second) {
    if (first[1] > ' ' && first[1] != table->delimiter)
        return false;
    const char *after = skip_blanks(table, first + 1), *before = second - 1;
    while (table->delimiter != ' ' && is_blank(table, *before))
        before--;
    bool ends_line = *after == '\n' || *after == '\r', begins_line = *before == '\n' || *before == '\r';
    bool ends_cell = first[1] == table->delimiter || *after == table->delimiter;
    bool are_alone = *before == table->delimiter ? ends_cell || ends_line : begins_line && ends_cell;
    return are_alone && slice_count_lines((Slice){first, second}) > 1;
}

// Finds the quote that closes the one at `at`. Returns NULL unless it stands at the end of a field. A stray
// quote thus counts as an ordinary character, and cannot swallow all the rows up to the next one.
static const char *closing_quote(const TableCursor *table, const char *at) {
    const char *end = table->rest.end, *opening = at;
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1))) && at + 1 < end && at[1] == '"')
        at++;
    bool ends_field = at && field_end(table, at + 1) <= skip_blanks(table, at + 1);
    return ends_field && !are_ditto_marks(table, opening, at) ? at : NULL;
}

// For a short cell, this is quicker than counting its lines.
static bool has_control_character(Slice text) {
    while (text.at < text.end && (unsigned char)*text.at >= ' ')
        text.at++;
    return text.at < text.end;
}

static Slice take_field(TableCursor *table, bool may_be_quoted) {
    const char *at = table->rest.at;
    const char *quote = may_be_quoted && at < table->rest.end && *at == '"' ? closing_quote(table, at) : NULL;
    table->rest.at = field_end(table, quote ? quote : at);
    Slice field = {at, table->rest.at};
    if (quote) {
        field = (Slice){MIN(skip_blanks(table, at + 1), quote), quote};
        table->lines += has_control_character(field) ? slice_count_lines(field) - 1 : 0;
    }
    while (field.at < field.end && is_blank(table, field.end[-1]))
        field.end--;
    return field;
}

// Whether a row that begins with # begins with a cell, and so is not a comment. The cell may be an id such
// as #12, or a spreadsheet's error such as #N/A or ####.
static bool is_cell(const TableCursor *table) {
    static const char *const marks[] = {"#N/A",  "#NV",   "#DIV/0", "#VALUE!",
                                        "#REF!", "#NUM!", "#NAME?", "#NULL!"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (slice_starts(table->rest, marks[i]))
            return true;
    Slice cell = {table->rest.at + 1, field_end(table, table->rest.at)};
    size_t number;
    if (slice_whole(cell, &number))
        return true;
    return slice_size(cell) > 1 && slice_count(cell, '#') == slice_size(cell) && table->delimiter != ' ' &&
           cell.end < table->rest.end && *cell.end == table->delimiter;
}

bool table_next(TableCursor *table, TableRecord *record) {
    Slice *rest = &table->rest;
    if (rest->at == rest->end)
        return false;
    *record = (TableRecord){.fields = record->fields, .line = ++table->lines};
    rest->at = skip_blanks(table, rest->at);
    record->is_comment = slice_starts(*rest, "//") || (slice_starts(*rest, "#") && !is_cell(table));
    if (record->is_comment)
        rest->at = skip_blanks(table, rest->at + (*rest->at == '/' ? 2 : 1));
    for (bool has_more = true; has_more;) {
        Slice field = take_field(table, !record->is_comment);
        if (record->width < POINT_MAX_COLUMNS) {
            record->fields[record->width++] = field;
            record->count = field.at < field.end ? record->width : record->count;
        }
        has_more = rest->at < rest->end && *rest->at != '\n' && *rest->at != '\r';
        if (has_more)
            rest->at = skip_blanks(table, rest->at + 1);
    }
    slice_line(rest);
    return true;
}

static bool could_be_thousands(Slice text, const char *comma) {
    text.at += *text.at == '-' || *text.at == '+';
    return comma > text.at && comma - text.at <= 3 && *text.at != '0' && text.end - comma == 4 &&
           isdigit((unsigned char)comma[2]);
}

// Reads a number that has a decimal comma, a typographic minus sign, or Fortran's D for its exponent.
static NumberForm respelled_number(Slice field, double *value) {
    char text[MAX_NUMBER_SIZE], *end = text, *comma = NULL;
    for (; field.at < field.end && end < text + sizeof text; field.at++) {
        bool is_at_edge = end == text || slice_size(field) == strlen(NO_BREAK_SPACE);
        if (is_at_edge && slice_starts(field, NO_BREAK_SPACE)) {
            field.at++;
        } else if (slice_starts(field, MINUS_SIGN)) {
            *end++ = '-';
            field.at += 2;
        } else if (*field.at == ',') {
            comma = end;
            *end++ = '.';
        } else {
            *end++ =
                (char)(*field.at == 'D' && slice_size(field) > 1 && strchr("+-", field.at[1]) ? 'e'
                                                                                              : *field.at);
        }
    }
    if (field.at < field.end || !slice_number((Slice){text, end}, value) || (comma && comma + 1 == end))
        return NUMBER_NONE;
    if (!comma)
        return NUMBER_PLAIN;
    return could_be_thousands((Slice){text, end}, comma) ? NUMBER_COMMA_UNSURE : NUMBER_COMMA;
}

NumberForm table_number(Slice field, double *value) {
    return slice_number(field, value) ? NUMBER_PLAIN : respelled_number(field, value);
}

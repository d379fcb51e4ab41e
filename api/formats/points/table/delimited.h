// Splits delimited text into records and fields. Quoting follows RFC 4180, but the delimiter and the line
// ending may be any.
#pragma once

#include "api/formats/points/point_reader.h"

typedef struct {
    Slice rest;
    char delimiter; // a space stands for any run of spaces and tabs
    size_t lines;   // how many have been read
} TableCursor;

typedef struct {
    Slice *fields; // trimmed and without their quotes; the caller gives room for POINT_MAX_COLUMNS
    size_t count;  // of the fields, leaving out empty ones at the end; so it is 0 for a blank row
    size_t width;  // of all the fields
    size_t line;
    bool is_comment; // it begins with # or //, which is left out of its first field
} TableRecord;

// Returns false at the end of the text.
bool table_next(TableCursor *table, TableRecord *record);

typedef enum {
    NUMBER_NONE,
    NUMBER_PLAIN,
    NUMBER_COMMA,        // with a decimal comma
    NUMBER_COMMA_UNSURE, // such as 1,234, whose comma may mark decimals or thousands
} NumberForm;

NumberForm table_number(Slice field, double *value);

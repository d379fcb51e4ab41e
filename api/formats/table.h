// Delimited text, a record at a time: RFC 4180's quoting, with any delimiter and any line ending.
#pragma once

#include "api/formats/point_reader.h"

typedef struct {
    Slice rest;
    char delimiter; // a space stands for any run of spaces and tabs
    size_t lines;   // that have been read
} Table;

typedef struct {
    Slice *fields; // room for POINT_MAX_COLUMNS; trimmed, and without their quotes
    size_t count;  // without the empty ones at the end, so 0 for a blank row
    size_t width;  // with them
    size_t line;
    bool is_comment; // begins with '#', or with "//", which is left out of its first field
} Record;

// Returns false at the end of the text.
bool table_next(Table *table, Record *record);

typedef enum {
    NUMBER_NONE,
    NUMBER_PLAIN,
    NUMBER_COMMA,        // with a decimal comma
    NUMBER_COMMA_UNSURE, // the same, or else with a comma before the thousands: 1,234
} NumberForm;

NumberForm table_number(Slice field, double *value);

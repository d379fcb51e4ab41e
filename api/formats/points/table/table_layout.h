// Examines a table's first rows, to find its delimiter, its columns and where its data begins.
#pragma once

#include "api/formats/points/columns.h"
#include "api/formats/points/table/delimited.h"

typedef struct {
    const ColumnChoice *choice;
    TableRecord record; // the caller gives room for its fields
    Column *columns;    // and for one more than POINT_MAX_COLUMNS of these

    TableCursor data;   // stands at the first row of data
    size_t header_line; // 0 if there is no header
    size_t width;       // the number of columns
    size_t least_width; // the fewest that a row may have
    size_t count_line;  // where the number of rows is announced, as in a PTS file; 0 if it is not
    size_t announced;   // that number
    size_t wkt_column;  // the first that holds points as well-known text
    int wkt_dimensions; // of those points; 0 if there are none
} Table;

// Fills in the second half of the struct. Returns false if no row in the file's start holds a number.
bool table_examine(Table *table, Slice file);

// Whether the record is one whole number alone.
bool table_is_count(const TableRecord *record, size_t *count);

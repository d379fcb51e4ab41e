// Decides which of a file's columns hold the coordinates.
#pragma once

#include "api/formats/points/point_reader.h"

typedef struct {
    Slice name;      // empty if it has none
    bool is_numeric; // a column that is not is picked only by its name, or if the request asks for it
    // The rest is known only of a table, from its first rows.
    bool has_fractions;
    bool may_number; // it could number the rows: its numbers are whole and not negative, and each differs
                     // from the last
    bool rises;      // in whole numbers, from each row to the next
    bool counts_up;  // 1, 2, 3 and so on
    bool is_wkt;     // it holds shapes as well-known text
} Column;

// Takes the columns that the request asks for; or else those named like coordinates; or else the only two or
// three that hold numbers. Returns whether to go on reading.
bool reader_pick(PointReader *reader, const Column *columns, size_t count);

// Finds the column that the points are grouped by. reader_pick does so too, unless the key is apart.
bool reader_pick_key(PointReader *reader, const Column *columns, size_t count);

// As reader_pick, for a format whose columns have no names, but are x, y and z by definition.
bool reader_pick_xyz(PointReader *reader, size_t count);

// The same for a map's positions, whose altitudes are left out unless they are asked for.
bool reader_pick_of_map(PointReader *reader, size_t count);

// Whether reader_pick would go by the request or by names, and so would not have to guess.
bool columns_are_named(const PointReader *reader, const Column *columns, size_t count);

// Whether the column of numbers may hold ids: it rises, or it may number the rows and the two others have
// fractions.
bool column_may_be_id(const Column *column, const Column *second, const Column *third);

// Whether they include a pair such as "E" and "N", which are coordinates if there are no others.
bool headings_name_weakly(const Slice *headings, size_t count);

// Returns 0, 1 or 2 for a name such as "X (m)" or "latitude", and -1 for any other.
int column_axis(Slice name);

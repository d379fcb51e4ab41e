// Shapes as well-known text (WKT), which map programs write in one cell of a table.
#pragma once

#include "api/io/slice.h"

// Reads a cell such as "POINT (1 2)" or "SRID=4326;POINT Z (1 2 3)". Returns its dimensions, or 0 for any
// other text.
int wkt_point(Slice cell, double point[3]);

// Whether the cell looks like a shape of any kind.
bool wkt_is_shape(Slice cell);

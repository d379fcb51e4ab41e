// Writes a name along the straight stretches of a line.
#pragma once

#include "engine/road/map/labeller.h"

// `points` has x and y for each of `count`. A name that the font cannot set is left out.
void label_line(Labeller *labeller, const char *name, const double *points, size_t count);

// Repairs a map of heights.
#pragma once

#include <stdbool.h>

// Replaces each NaN by a height between those on either side of it, or by 0 if the map has none.
// Returns whether there were any.
bool heights_fill_gaps(float *heights, int width, int height);

// Repairs a map of heights.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A gap is a NaN.
bool heights_have_gap(const float *row, size_t count);

// Replaces each gap by a height between those on either side of it, or by 0 if the map has none.
void heights_fill_gaps(float *heights, int width, int height);

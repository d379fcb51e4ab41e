// The outlines of where a field of samples reaches a level, by marching squares.
#pragma once

#include "engine/drawing.h"

// Samples at the corners of a grid. The first is at (x, y), and rows follow toward greater y.
typedef struct {
    const float *values;
    int columns, rows;
    double x, y, step_x, step_y;
} Field;

// Hands the area where the field is at `level` or above to the sink, as one shape, if there is any.
// The context is on the CPU.
void contour_emit(Context *context, const Field *field, float level, const DrawingSink *sink);

// Where a field of samples reaches certain levels, by marching squares. A sample is high if it is at the
// level or above. Everything beyond the grid counts as low, so every outline closes.
#pragma once

#include "kernels/math/math.h"

// Samples at the corners of a grid. The first is at (x, y), and rows follow toward greater y.
typedef struct {
    const float *values;
    int columns, rows;
    double x, y, step_x, step_y;
} SampleGrid;

// An area for each of a series of levels.
typedef struct {
    SampleGrid field;
    int level_count;
    float first_level, interval;
} Contours;

KERNEL_FN float contour_level(const Contours *contours, int level) {
    return contours->first_level + (float)level * contours->interval;
}

KERNEL_FN bool contour_has_sample(const SampleGrid *field, int x, int y) {
    return x >= 0 && y >= 0 && x < field->columns && y < field->rows;
}

KERNEL_FN float contour_sample(const SampleGrid *field, int x, int y) {
    return contour_has_sample(field, x, y) ? field->values[(size_t)y * field->columns + x] : -INFINITY;
}

// The point at which the field has the level, between a high sample and its low neighbour.
KERNEL_FN void contour_crossing(const SampleGrid *field, float level, int x, int y, int out_x, int out_y,
                                double point[2]) {
    double high = contour_sample(field, x, y);
    double share = (high - level) / (high - contour_sample(field, x + out_x, y + out_y));
    point[0] = field->x + (x + share * out_x) * field->step_x;
    point[1] = field->y + (y + share * out_y) * field->step_y;
}

// The samples that a map's outlines are traced from.
#pragma once

#include "kernels/draw/contours.h"
#include "kernels/road/geometry.h"

KERNEL_FN size_t samples_in(SampleGrid field) {
    return (size_t)field.columns * (size_t)field.rows;
}

KERNEL_FN Vec sample_point(const SampleGrid *field, uint32_t sample) {
    uint32_t row = sample / (uint32_t)field->columns, column = sample % (uint32_t)field->columns;
    return vec((float)(field->x + column * field->step_x), (float)(field->y + row * field->step_y));
}

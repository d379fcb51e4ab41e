#include "engine/road/grow/heights.h"

#include "kernels/math/math.h"

// Fills the gaps in one row or column by interpolation. A gap at either end takes the nearest height.
static void fill_line(float *line, size_t count, size_t stride) {
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && isnan(line[end * stride]);)
            end++;
        if (end == first)
            continue;
        float before = first > 0 ? line[(first - 1) * stride] : NAN,
              after = end < count ? line[end * stride] : before;
        before = first > 0 ? before : after;
        for (size_t i = first; i < end; i++)
            line[i * stride] =
                (float)math_mix(before, after, (double)(i - first + 1) / (double)(end - first + 1));
    }
}

bool heights_have_gap(const float *row, size_t count) {
    int gaps = 0;
#pragma omp simd reduction(| : gaps)
    for (size_t i = 0; i < count; i++)
        gaps |= row[i] != row[i];
    return gaps;
}

void heights_fill_gaps(float *heights, int width, int height) {
    size_t columns = (size_t)width, rows = (size_t)height;
    bool has_blank_row = false;
    for (float *row = heights; row < heights + rows * columns; row += columns) {
        if (!heights_have_gap(row, columns))
            continue;
        fill_line(row, columns, 1);
        has_blank_row |= isnan(row[0]);
    }
    for (size_t column = 0; has_blank_row && column < columns; column++)
        fill_line(heights + column, rows, columns);
    if (isnan(heights[0]))
        memset(heights, 0, columns * rows * sizeof *heights);
}

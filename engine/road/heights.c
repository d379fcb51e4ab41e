#include "engine/road/heights.h"

#include "kernels/math.h"

// Along one row or column. A gap at an end takes the nearest height. Returns whether there was a gap.
static bool fill_line(float *line, size_t count, size_t stride) {
    bool has_gap = false;
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && isnan(line[end * stride]);)
            end++;
        if (end == first)
            continue;
        has_gap = true;
        float before = first > 0 ? line[(first - 1) * stride] : NAN,
              after = end < count ? line[end * stride] : before;
        before = first > 0 ? before : after;
        for (size_t i = first; i < end; i++)
            line[i * stride] =
                (float)math_mix(before, after, (double)(i - first + 1) / (double)(end - first + 1));
    }
    return has_gap;
}

bool heights_fill_gaps(float *heights, int width, int height) {
    size_t columns = (size_t)width, rows = (size_t)height;
    bool has_gaps = false;
    for (size_t row = 0; row < rows; row++)
        has_gaps |= fill_line(heights + row * columns, columns, 1);
    for (size_t column = 0; has_gaps && column < columns; column++)
        fill_line(heights + column, rows, columns);
    if (isnan(heights[0]))
        memset(heights, 0, columns * rows * sizeof *heights);
    return has_gaps;
}

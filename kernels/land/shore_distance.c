#include "kernels/land/shore_distance.h"

#include "kernels/land/speck.h"

KERNEL_HEAVY(land_shore_sample, ShoreArgs) {
    PixelRun run = run_at(&a->shore, i);
    for (int32_t pixel = 0; pixel < run.count; pixel++)
        a->wet[run.first + pixel] = raster_has_mass_at(&a->water, run_point(&run, pixel));
}

KERNEL_FN int32_t shore_window(float far, double pixels_per_metre) {
    return (int32_t)MIN(far * pixels_per_metre + 1, (double)SHORE_WINDOW);
}

KERNEL_HEAVY(land_shore_rows, ShoreArgs) {
    PixelRun run = run_at(&a->shore, i);
    int32_t reach = shore_window(a->far, a->shore.columns_per_metre);
    int32_t end = MIN(run.count + reach, a->shore.width - run.column);
    const uint8_t *wet = a->wet + run.first;
    uint8_t *nearest = a->along_row + run.first;
    for (int32_t pixel = 0; pixel < run.count; pixel++)
        nearest[pixel] = UINT8_MAX;
    for (int32_t other = -MIN(reach, run.column); other < end; other++)
        for (int32_t pixel = 0; wet[other] && pixel < run.count; pixel++)
            nearest[pixel] = (uint8_t)MIN(nearest[pixel], MAX(other - pixel, pixel - other));
}

// The pass along the rows gave a distance either to every pixel of a run or to none. So the first pixel tells
// whether a row is worth looking at.
KERNEL_HEAVY(land_shore_columns, ShoreArgs) {
    PixelRun run = run_at(&a->shore, i);
    int32_t reach = shore_window(a->far, a->shore.rows_per_metre),
            last = MIN(reach, a->shore.height - 1 - run.row);
    float rise = (float)(1 / a->shore.rows_per_metre), least[RUN_PIXELS];
    for (int32_t pixel = 0; pixel < RUN_PIXELS; pixel++)
        least[pixel] = 1e12F;
    for (int32_t step = -MIN(reach, run.row); step <= last; step++) {
        const uint8_t *across = a->along_row + run.first + (ptrdiff_t)step * a->shore.width;
        for (int32_t pixel = 0; across[0] != UINT8_MAX && pixel < run.count; pixel++) {
            Vec gap = vec((float)across[pixel] * run.step, (float)step * rise);
            least[pixel] = MIN(least[pixel], vec_dot(gap, gap));
        }
    }
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float metres = sqrtf(least[pixel]) - run.step / 2; // the water begins half a pixel before its centre
        a->distance[run.first + pixel] =
            (uint8_t)CLAMP(metres * (SHORE_FAR / a->far), 0.0F, (float)SHORE_FAR);
    }
}

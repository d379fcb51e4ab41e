#include "kernels/road/zone.h"

#define GRAIN_REACH 2 // pixels to each side

// A road counts by its length, and for far less with each pixel of distance.
KERNEL_HEAVY(road_sum_grain, GrainArgs) {
    const Raster *grain = &a->grain;
    if (a->edges[i].flags & a->ignored)
        return;
    Vec span = spot_to(a->edges[i].a, a->edges[i].b), direction = vec_unit(span, span);
    Vec twice = vec_rotate(direction, direction),
        four = vec_scale(vec_rotate(twice, twice), vec_length(span));
    int32_t own = (int32_t)raster_index(grain, spot_metres(a->edges[i].a));
    int32_t own_row = own / grain->width, own_column = own % grain->width;
    for (int32_t row = MAX(own_row - GRAIN_REACH, 0); row <= MIN(own_row + GRAIN_REACH, grain->height - 1);
         row++) {
        for (int32_t column = MAX(own_column - GRAIN_REACH, 0);
             column <= MIN(own_column + GRAIN_REACH, grain->width - 1); column++) {
            float far = (float)(1 + (row - own_row) * (row - own_row) +
                                (column - own_column) * (column - own_column));
            float weight = 100 / (far * far);
            uint32_t *sums = (uint32_t *)grain->pixels + 2 * (size_t)(row * grain->width + column);
            atomic_add_u32(&sums[0], (uint32_t)math_round(weight * four.x));
            atomic_add_u32(&sums[1], (uint32_t)math_round(weight * four.y));
        }
    }
}

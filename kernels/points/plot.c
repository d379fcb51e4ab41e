#include "kernels/points/plot.h"

#define RUN_GRAIN (KERNEL_GRAIN / PLOT_RUN)
#define THINNING_STEPS 8 // to a pixel

// A GPU reads fastest when neighbouring threads read neighbouring items, and a CPU when one thread does.
// Which run an item falls to cannot change an extreme.
KERNEL_FN uint32_t run_item(uint32_t run, uint32_t step, uint32_t count) {
    return KERNEL_ON_GPU ? step * ((count + PLOT_RUN - 1) / PLOT_RUN) + run : run * PLOT_RUN + step;
}

KERNEL_FN Point3 bounded_point(const PlotBoundArgs *a, uint32_t index) {
    Point3 point = point_at(&a->points, index);
    if (!a->is_placed)
        return point;
    Point2 place = camera_place(&a->camera, point);
    return point3(place.x, place.y, 0);
}

KERNEL_WITH_GRAIN(plot_bound, PlotBoundArgs, RUN_GRAIN) {
    uint32_t count = a->points.count;
    Point3 low = bounded_point(a, run_item(i, 0, count)), high = low;
    for (uint32_t step = 1; step < PLOT_RUN && run_item(i, step, count) < count; step++) {
        Point3 point = bounded_point(a, run_item(i, step, count));
        low = point3_least(low, point);
        high = point3_greatest(high, point);
    }
    box_keys_cover(a->keys, low, high);
}

KERNEL(plot_place, PlotPlaceArgs) {
    a->places[i] = camera_place(&a->camera, point_at(&a->points, a->chosen ? a->chosen[i] : i));
}

KERNEL_FN int32_t thinning_step(double place) {
    const double farthest = 1e6; // pixels
    return math_floor(CLAMP(place, -farthest, farthest) * THINNING_STEPS);
}

KERNEL(plot_thin, PlotPlaceArgs) {
    Point2 place = camera_place(&a->camera, point_at(&a->points, i));
    Point2 before = camera_place(&a->camera, point_at(&a->points, i - (i > 0)));
    a->is_apart[i] = i == 0 || thinning_step(place.x) != thinning_step(before.x) ||
                     thinning_step(place.y) != thinning_step(before.y);
}

KERNEL(plot_find_shown, PlotSightArgs) {
    a->is_shown[i] = plot_holds(a->size, camera_place(&a->camera, point_at(&a->points, i)));
}

KERNEL_FN uint32_t square_count(const DensityArgs *a) {
    return (uint32_t)(a->columns * a->rows);
}

KERNEL_FN uint32_t square_of_point(const DensityArgs *a, uint32_t index) {
    Point2 place = camera_place(&a->camera, point_at(&a->points, a->chosen ? a->chosen[index] : index));
    return (uint32_t)((int)CLAMP(place.y, 0.0, a->rows - 1.0) * a->columns +
                      (int)CLAMP(place.x, 0.0, a->columns - 1.0));
}

KERNEL(plot_count_points, DensityArgs) {
    atomic_take_u32(a->counts + square_of_point(a, i), 1);
}

KERNEL_WITH_GRAIN(plot_count_slices, DensityArgs, 1) {
    uint32_t *counts = a->counts + (size_t)i * square_count(a);
    uint32_t end = (uint32_t)((uint64_t)a->count * (i + 1) / a->grids);
    for (uint32_t point = (uint32_t)((uint64_t)a->count * i / a->grids); point < end; point++)
        counts[square_of_point(a, point)]++;
}

KERNEL_WITH_GRAIN(plot_sum_counts, DensityArgs, RUN_GRAIN) {
    uint32_t squares = square_count(a), fullest = 0;
    for (uint32_t step = 0; step < PLOT_RUN && run_item(i, step, squares) < squares; step++) {
        uint32_t *count = a->counts + run_item(i, step, squares);
        for (uint32_t grid = 1; grid < a->grids; grid++)
            *count += count[(size_t)grid * squares];
        fullest = MAX(fullest, *count);
    }
    atomic_max_u32(a->fullest, fullest);
}

// The shade goes by the square root, which keeps both outskirts and cores readable.
KERNEL(plot_shade, DensityArgs) {
    if (a->counts[i] == 0)
        return;
    double share = (sqrt((double)a->counts[i]) - 1) / sqrt((double)*a->fullest);
    a->counts[i] = a->shades[(int)(PLOT_SHADES * share)];
}

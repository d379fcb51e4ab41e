#include "kernels/hull/sieve.h"

// The sieve needs only one thing of this: however it rounds, a greater value never gets a lesser step.
KERNEL_FN uint32_t step_of(double value, double origin, double density, uint32_t steps) {
    double step = (value - origin) * density, last = steps - 1;
    step = step > 0 ? step : 0;
    return (uint32_t)(int32_t)(step < last ? step : last);
}

KERNEL_FN size_t cell_of(const SieveArgs *a, Point3 point) {
    size_t column = step_of(point.x, a->origin.x, a->density.x, a->columns);
    if (a->points.dimensions == 2)
        return column;
    return column + (size_t)a->columns * step_of(point.y, a->origin.y, a->density.y, a->rows);
}

KERNEL_FN double height_of(const SieveArgs *a, Point3 point) {
    return a->points.dimensions == 2 ? point.y : point.z;
}

KERNEL_FN uint32_t *twin_slot(const SieveArgs *a, Point3 point) {
    return &a->twins[hash_below(point_hash(point), SIEVE_TWIN_SLOTS)];
}

KERNEL(sieve_sample, SieveArgs) {
    uint32_t index = point_sample(i, a->stride);
    Point3 point = point_at(&a->points, index);
    uint64_t *extremes = a->extremes + 2 * cell_of(a, point);
    raise_u64(&extremes[0], ordered_key(-height_of(a, point)));
    raise_u64(&extremes[1], ordered_key(height_of(a, point)));
    uint32_t other = i < SIEVE_TWIN_SLOTS / 2 ? atomic_min_u32(twin_slot(a, point), index) : POINT_NONE;
    if (other != POINT_NONE && point3_equal(point_at(&a->points, other), point))
        atomic_max_u32(a->has_twins, 1);
}

KERNEL(sieve_test, SieveArgs) {
    Point3 point = point_at(&a->points, i);
    Span inside = a->inside[cell_of(a, point)];
    double height = height_of(a, point);
    bool keep = (height < inside.low) | (height > inside.high);
    if (*a->has_twins && keep) {
        uint32_t twin = *twin_slot(a, point);
        keep = twin >= i || !point3_equal(point_at(&a->points, twin), point);
    }
    a->keep[i] = keep;
}

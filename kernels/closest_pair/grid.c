#include "kernels/closest_pair/grid.h"

#define WHOLE_DOUBLES 9007199254740992.0 // 2^53

KERNEL_FN Pair pair_of(uint32_t one, uint32_t other) {
    return (uint64_t)MIN(one, other) << 32 | MAX(one, other);
}

KERNEL_FN Pair closer_pair(const Points *points, Pair one, Pair other) {
    if (one == PAIR_NONE || one == other)
        return other;
    int order = distance_order(point_at(points, (uint32_t)(one >> 32)), point_at(points, (uint32_t)one),
                               point_at(points, (uint32_t)(other >> 32)), point_at(points, (uint32_t)other));
    return order < 0 || (order == 0 && one < other) ? one : other;
}

// An upper bound on the true length of a gap, whatever rounding did to the computed one. It is 0 only for
// equal points.
KERNEL_FN double padded(double length) {
    if (length < UNDERFLOW_ERROR && length > 0)
        length += math_from_bits(2); // two steps between the smallest doubles
    return length * (1 + ROUNDING_ERROR);
}

// This never rules out a pair wrongly. If a true difference is within `reach`, then so is the rounded one.
KERNEL_FN bool within_box(Point3 gap, double reach) {
    return fabs(gap.x) <= reach && fabs(gap.y) <= reach && fabs(gap.z) <= reach;
}

KERNEL_FN void offer_pair(const GridArgs *a, Point3 point, uint32_t other) {
    Point3 gap = point3_minus(point, point_at(&a->points, other));
    if (within_box(gap, math_from_bits(shared_u64(a->reach))))
        lower_u64(a->reach, math_to_bits(padded(point3_length(gap))));
}

// The number of a value's cell, which rises with the value. Far from zero, doubles are more than a cell
// apart, and there each double counts as one cell. So the numbers fit 64 bits however small the cells are.
KERNEL_FN int64_t cell_of(double value, double side) {
    double size = MIN(fabs(value), DBL_MAX), far = side * WHOLE_DOUBLES;
    int64_t cell = size < far ? (int64_t)(size / side)
                              : (int64_t)WHOLE_DOUBLES + (int64_t)(math_to_bits(size) - math_to_bits(far));
    return value < 0 ? -1 - cell : cell;
}

KERNEL_FN uint32_t bucket_of(const GridArgs *a, int64_t x, int64_t y, int64_t z) {
    return hash_below(hash_of_three((uint64_t)x, (uint64_t)y, (uint64_t)z), a->bucket_count);
}

KERNEL_FN uint32_t home_bucket(const GridArgs *a, Point3 point) {
    return bucket_of(a, cell_of(point.x, a->side), cell_of(point.y, a->side), cell_of(point.z, a->side));
}

KERNEL(pair_guess, GridArgs) {
    uint32_t count = a->points.count, other = hash_below(random_mix(i + 1), count - 1);
    Point3 point = point_at(&a->points, i);
    offer_pair(a, point, other + (other >= i));
    if (i > 0)
        offer_pair(a, point, i - 1);
}

// The order of a list depends on timing. It changes how far the search reaches, but not what it finds.
KERNEL(pair_insert, GridArgs) {
    Point3 point = point_at(&a->points, i);
    uint32_t next = atomic_swap_u32(&a->buckets[home_bucket(a, point)], i);
    a->next[i] = next;
    if (next != POINT_NONE)
        offer_pair(a, point, next);
}

KERNEL_FN Pair search_list(const GridArgs *a, uint32_t index, uint32_t first, double reach, Pair best) {
    Point3 point = point_at(&a->points, index);
    for (uint32_t other = first; other != POINT_NONE; other = a->next[other]) {
        Point3 gap = point3_minus(point, point_at(&a->points, other));
        if (other != index && within_box(gap, reach) && point3_length(gap) <= padded(reach))
            best = closer_pair(&a->points, best, pair_of(index, other));
    }
    return best;
}

// Each pair is examined by one of its points. Within a bucket that is the one earlier in the list, and
// otherwise it is the one with the lesser x.
KERNEL(pair_search, GridArgs) {
    Point3 point = point_at(&a->points, i);
    double reach = math_from_bits(*a->reach), side = a->side, depth = a->points.dimensions == 3 ? reach : 0;
    int64_t low[] = {cell_of(point.x, side), cell_of(point.y - reach, side), cell_of(point.z - depth, side)};
    int64_t high[] = {cell_of(point.x + reach, side), cell_of(point.y + reach, side),
                      cell_of(point.z + depth, side)};
    Pair best = search_list(a, i, a->next[i], reach, PAIR_NONE);
    if (low[0] < high[0] || low[1] < high[1] || low[2] < high[2]) {
        uint32_t home = home_bucket(a, point);
        for (int64_t x = low[0]; x <= high[0]; x++)
            for (int64_t y = low[1]; y <= high[1]; y++)
                for (int64_t z = low[2]; z <= high[2]; z++) {
                    uint32_t bucket = bucket_of(a, x, y, z);
                    if (bucket != home)
                        best = search_list(a, i, a->buckets[bucket], reach, best);
                }
    }
    a->has_partner[i] = best != PAIR_NONE;
    if (best != PAIR_NONE)
        a->partners[i] = (uint32_t)best == i ? (uint32_t)(best >> 32) : (uint32_t)best;
}

// When looking for equal points, the buckets serve as an open hash table. It has a slot for each distinct
// place, which holds the lowest index of the points there.
KERNEL_FN uint32_t *place_slot(const GridArgs *a, uint32_t index) {
    Point3 point = point_at(&a->points, index);
    for (uint32_t slot = hash_below(point_hash(point), a->bucket_count);;) {
        uint32_t held = shared_u32(&a->buckets[slot]);
        if (held == POINT_NONE)
            held = atomic_cas_u32(&a->buckets[slot], POINT_NONE, index);
        if (held == POINT_NONE || held == index || point3_equal(point, point_at(&a->points, held)))
            return &a->buckets[slot];
        slot = slot + 1 == a->bucket_count ? 0 : slot + 1;
    }
}

KERNEL(pair_insert_place, GridArgs) {
    lower_u32(place_slot(a, i), i);
}

KERNEL(pair_find_twin, GridArgs) {
    uint32_t lowest = *place_slot(a, i);
    if (lowest != i)
        lower_u64(a->twins, pair_of(lowest, i));
}

KERNEL(pair_heat, HeatArgs) {
    Pair best = PAIR_NONE;
    for (uint32_t at = i * PAIR_GROUP; at < MIN((i + 1) * PAIR_GROUP, a->count); at++) {
        Pair pair = a->pairs ? a->pairs[at] : pair_of(a->firsts[at], a->partners[a->firsts[at]]);
        best = closer_pair(&a->points, best, pair);
    }
    a->winners[i] = best;
}

#include "kernels/closest_pair/order.h"

#include "kernels/math/morton.h"

KERNEL_FN uint32_t crowd_of(const OrderArgs *a, uint32_t i) {
    return a->crowds ? a->crowds[i] : 0;
}

KERNEL_FN Point3 point_of(const OrderArgs *a, uint32_t i) {
    return point_at(&a->points, a->slots ? a->indices[i] : i);
}

KERNEL_WITH_GRAIN(order_bound, OrderArgs, KERNEL_GRAIN / ORDER_RUN) {
    for (uint32_t at = i * ORDER_RUN, end = MIN(at + ORDER_RUN, a->count); at < end;) {
        uint32_t crowd = crowd_of(a, at);
        Point3 low = point_of(a, at), high = low;
        while (++at < end && crowd_of(a, at) == crowd) {
            Point3 point = point_of(a, at);
            low = point3_least(low, point);
            high = point3_greatest(high, point);
        }
        box_keys_cover(a->boxes + BOX_KEYS * (size_t)crowd, low, high);
    }
}

// Puts one zero after each bit, where morton_spread puts two.
KERNEL_FN uint64_t spread_in_plane(uint64_t bits) {
    bits = (bits | bits << 16) & 0x0000ffff0000ffffULL;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ffULL;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fULL;
    bits = (bits | bits << 2) & 0x3333333333333333ULL;
    return (bits | bits << 1) & 0x5555555555555555ULL;
}

// `side` is half the box's longest, since a whole one could overflow.
KERNEL_FN uint32_t cell_along(const OrderArgs *a, double value, double low, double high, double side) {
    if (a->counts_doubles) {
        int spare_bits = bits_needed(ordered_key(high) - ordered_key(low)) - a->bits;
        return (uint32_t)((ordered_key(value) - ordered_key(low)) >> MAX(spare_bits, 0));
    }
    double cells = 1 << a->bits, step = (value / 2 - low / 2) / side * cells;
    return (uint32_t)(int32_t)CLAMP(step, 0.0, cells - 1);
}

// One step of Skilling's method (2004), without branches: where `other` has the bit, the lower bits of
// `first` are inverted, and elsewhere they are exchanged with its.
KERNEL_FN void untwist(uint32_t *first, uint32_t *other, int bit) {
    uint32_t lower = (1U << bit) - 1, is_set = 0 - (*other >> bit & 1),
             differing = (*first ^ *other) & lower & ~is_set;
    *other ^= differing;
    *first ^= differing | (lower & is_set);
}

// A cell's place along Hilbert's curve. Unlike Morton's it never jumps, so any stretch of it has a tight box.
KERNEL_FN uint64_t hilbert_key(uint32_t x, uint32_t y, uint32_t z, int bits, int dimensions) {
    for (int bit = bits - 1; bit > 0; bit--) {
        x ^= ((1U << bit) - 1) & (0 - (x >> bit & 1));
        untwist(&x, &y, bit);
        if (dimensions == 3)
            untwist(&x, &z, bit);
    }
    uint64_t key = dimensions == 2 ? spread_in_plane(y) | spread_in_plane(x) << 1 : morton_key(z, y, x);
    for (int shift = 1; shift < 64; shift *= 2) // from Gray's code
        key ^= key >> shift;
    return key;
}

KERNEL(order_make_keys, OrderArgs) {
    uint64_t crowd = crowd_of(a, i);
    PointBox box = box_of_keys(a->boxes + BOX_KEYS * crowd);
    Point3 low = box.low, high = box.high, point = point_of(a, i);
    double side = point3_reach(point3_minus(point3_times(high, 0.5), point3_times(low, 0.5)));
    uint32_t x = cell_along(a, point.x, low.x, high.x, side), y = cell_along(a, point.y, low.y, high.y, side);
    uint64_t cell =
        hilbert_key(x, y, cell_along(a, point.z, low.z, high.z, side), a->bits, a->points.dimensions);
    a->keys[i] = crowd << a->points.dimensions * a->bits | cell;
    if (!a->slots)
        a->indices[i] = i;
}

KERNEL_FN bool is_crowded(const OrderArgs *a, uint32_t i) {
    return (i >= ORDER_CROWD && a->keys[i - ORDER_CROWD] == a->keys[i]) ||
           (i + ORDER_CROWD < a->count && a->keys[i + ORDER_CROWD] == a->keys[i]);
}

KERNEL(order_settle, OrderArgs) {
    if (a->slots)
        a->order[a->slots[i]] = a->indices[i];
    a->is_crowded[i] = is_crowded(a, i);
    if (a->is_crowded[i] && i > 0 && a->keys[i - 1] == a->keys[i] && is_crowded(a, i - 1) &&
        !point3_equal(point_at(&a->points, a->indices[i - 1]), point_at(&a->points, a->indices[i])))
        raise_u32(a->is_unfinished, 1);
}

KERNEL(order_pass_on, OrderArgs) {
    uint32_t at = a->kept[i];
    a->next_indices[i] = a->indices[at];
    a->next_slots[i] = a->slots ? a->slots[at] : at;
    a->next_crowds[i] = i + 1 == a->kept_count || a->keys[a->kept[i + 1]] != a->keys[at];
}

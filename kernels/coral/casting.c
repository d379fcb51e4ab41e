#include "kernels/coral/casting.h"

#include <stdlib.h>

// Both ends are included.
typedef struct {
    int32_t first, last;
} RowSpan;

KERNEL_FN int64_t squared_steps(int32_t site, int32_t centre) {
    int64_t steps = (int64_t)site * CAST_UNIT - centre;
    return steps * steps;
}

// The sites of a row that are in a bead's sphere and within its bounds.
KERNEL_FN RowSpan sphere_span(const CastBead *bead, int32_t y, int32_t z) {
    int64_t room = (int64_t)bead->radius * bead->radius - squared_steps(y, bead->centre.y) -
                   squared_steps(z, bead->centre.z);
    RowSpan span = {INT32_MAX, INT32_MIN};
    if (room < 0 || y < bead->low.y || y > bead->high.y || z < bead->low.z || z > bead->high.z)
        return span;
    double half = floor(sqrt((double)room));
    int32_t first = -math_floor((half - bead->centre.x) / CAST_UNIT),
            last = math_floor((bead->centre.x + half) / CAST_UNIT);
    span.first = MAX(first, bead->low.x);
    span.last = MIN(last, bead->high.x);
    return span;
}

KERNEL_FN bool is_between(int32_t value, int32_t one, int32_t other) {
    return value >= MIN(one, other) && value <= MAX(one, other);
}

KERNEL_FN bool is_in_link(const CastBead *bead, Site site) {
    return is_between(site.x, bead->anchor.x, bead->core.x) &&
           is_between(site.y, bead->anchor.y, bead->core.y) &&
           is_between(site.z, bead->anchor.z, bead->core.z);
}

KERNEL_FN bool span_has(RowSpan span, int32_t x) {
    return x >= span.first && x <= span.last;
}

KERNEL_FN uint32_t bead_of_row(const CastArgs *a, uint32_t row) {
    uint32_t low = 0;
    for (uint32_t count = a->bead_count; count > 1; count -= count / 2)
        low += a->first_rows[low + count / 2] <= row ? count / 2 : 0;
    return low;
}

KERNEL(cast_offer_seeds, CastArgs) {
    a->offers[i] = a->beads[i].core;
    a->makers[i] = i;
}

KERNEL_WITH_GRAIN(cast_offer_rows, CastArgs, 512) {
    uint32_t maker = bead_of_row(a, i);
    const CastBead *bead = &a->beads[maker];
    uint32_t row = i - a->first_rows[maker], height = (uint32_t)(bead->high.y - bead->low.y + 1);
    Site site = {bead->low.x, bead->low.y + (int32_t)(row % height), bead->low.z + (int32_t)(row / height)};
    RowSpan own = sphere_span(bead, site.y, site.z), none = {INT32_MAX, INT32_MIN};
    Site toward_core = {bead->core.x, site.y, site.z};
    bool is_empty = own.first > own.last && !is_in_link(bead, toward_core);
    RowSpan parent =
        is_empty || bead->parent < 0 ? none : sphere_span(&a->beads[bead->parent], site.y, site.z);
    RowSpan before = is_empty || maker == 0 ? none : sphere_span(bead - 1, site.y, site.z);
    uint32_t offer = a->offers ? a->seed_count + a->first_offers[i] : 0;
    for (; site.x <= bead->high.x && !is_empty; site.x++) {
        if (span_has(parent, site.x) || span_has(before, site.x)) {
            site.x = span_has(parent, site.x) ? parent.last : before.last;
        } else if (span_has(own, site.x) || is_in_link(bead, site)) {
            if (a->offers) {
                a->offers[offer] = site;
                a->makers[offer] = maker;
            }
            offer++;
        }
    }
    if (!a->offers)
        a->first_offers[i] = offer;
}

KERNEL(cast_find_firsts, CastArgs) {
    a->is_first[i] = site_table_find(&a->table, a->offers[i]) == i;
}

// The seeds keep their order, at key 0.
KERNEL(cast_make_keys, CastArgs) {
    uint32_t offer = a->order[i];
    const CastBead *bead = &a->beads[a->makers[offer]];
    Site site = a->offers[offer];
    int64_t rank =
        is_in_link(bead, site)
            ? abs(site.x - bead->anchor.x) + abs(site.y - bead->anchor.y) + abs(site.z - bead->anchor.z)
            : CAST_LINK_RANKS + squared_steps(site.x, bead->centre.x) +
                  squared_steps(site.y, bead->centre.y) + squared_steps(site.z, bead->centre.z);
    a->keys[i] = offer < a->seed_count ? 0 : (uint64_t)a->makers[offer] << a->rank_bits | (uint64_t)rank;
}

KERNEL(cast_take_sites, CastArgs) {
    a->sites[i] = a->offers[a->order[i]];
}

KERNEL(cast_find_births, CastArgs) {
    uint32_t low = 0, high = i < a->seed_count ? 0 : a->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (a->keys[middle] >> a->rank_bits < i)
            low = middle + 1;
        else
            high = middle;
    }
    a->births[i] = i < a->seed_count ? i : low;
}

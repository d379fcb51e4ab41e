#include "kernels/coral/finish.h"

#include "kernels/math/morton.h"

// A different key for every site, in a scrambled order. Only the first particles of the last round are kept,
// and this way they favour no side of the colony.
KERNEL_FN uint64_t scrambled_site(Site site) {
    const uint64_t mask = (1ULL << SITE_KEY_BITS) - 1;
    uint64_t bits = (uint64_t)(uint16_t)site.x << 32 | (uint64_t)(uint16_t)site.y << 16 | (uint16_t)site.z;
    bits = (bits + 0x7f4a7c15U) * 0xbf58476d1ce4e5b9ULL & mask;
    return (bits ^ bits >> 24) * 0x94d049bb133111ebULL & mask;
}

KERNEL(coral_key_by_site, FinishArgs) {
    a->keys[i] = i < a->seed_count ? i : scrambled_site(a->grown[i]);
    a->order[i] = i;
}

KERNEL(coral_key_by_birth, FinishArgs) {
    a->keys[i] = a->order[i] < a->seed_count ? 0 : a->births[a->order[i]] + 1;
}

KERNEL(coral_place_in_order, FinishArgs) {
    a->sites[i] = a->grown[a->order[i]];
}

KERNEL_HEAVY(coral_sum_sites, FinishArgs) {
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX}, high[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    uint64_t sums[3] = {0, 0, 0}, squares = 0;
    for (uint32_t particle = i * SITE_RUN; particle < MIN((i + 1) * SITE_RUN, a->count); particle++) {
        const int32_t at[3] = {a->sites[particle].x, a->sites[particle].y, a->sites[particle].z};
        for (int axis = 0; axis < 3; axis++) {
            uint64_t positive = at[axis] + CORAL_REACH;
            low[axis] = MIN(low[axis], at[axis]);
            high[axis] = MAX(high[axis], at[axis]);
            sums[axis] += positive;
            squares += positive * positive;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        atomic_min_i32(&a->measures->low[axis], low[axis]);
        atomic_max_i32(&a->measures->high[axis], high[axis]);
        atomic_add_u64(&a->measures->sums[axis], sums[axis]);
    }
    atomic_add_u64(&a->measures->squares, squares);
}

// In Morton order the particles of any box of any size are consecutive.
KERNEL(coral_key_by_box, FinishArgs) {
    const int32_t *low = a->measures->low;
    Site site = a->sites[i];
    a->keys[i] = morton_key(site.x - low[0], site.y - low[1], site.z - low[2]);
}

KERNEL_HEAVY(coral_count_boxes, FinishArgs) {
    uint32_t counts[BOX_LEVELS] = {0};
    for (uint32_t at = MAX(i * SITE_RUN, 1); at < MIN((i + 1) * SITE_RUN, a->count); at++)
        counts[(bits_needed(a->keys[at] ^ a->keys[at - 1]) - 1) / 3]++;
    for (int level = 0; level < BOX_LEVELS; level++)
        if (counts[level])
            atomic_add_u32(&a->measures->new_boxes[level], counts[level]);
}

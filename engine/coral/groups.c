#include "engine/coral/groups.h"

// This leaves some slack, because groups keep growing between one review and the next.
static bool are_near(const Group *a, const Group *b) {
    int64_t reach = a->radius + b->radius + MIN(a->radius, b->radius) / 2 + 8;
    return site_distance_squared(a->centre, b->centre) <= reach * reach;
}

static Group enclose(const Group *a, const Group *b) {
    double apart = sqrt((double)site_distance_squared(a->centre, b->centre));
    if (apart + b->radius <= a->radius)
        return *a;
    if (apart + a->radius <= b->radius)
        return *b;
    double radius = (apart + a->radius + b->radius) / 2, share = (radius - a->radius) / apart;
    Site centre = {math_round(math_mix(a->centre.x, b->centre.x, share)),
                   math_round(math_mix(a->centre.y, b->centre.y, share)),
                   math_round(math_mix(a->centre.z, b->centre.z, share))};
    uint32_t whole = (uint32_t)radius + 2; // which covers the rounding of the centre
    return (Group){centre, whole, whole};
}

static void renumber(uint16_t *group_of_seed, uint32_t seed_count, uint32_t from, uint32_t to) {
    for (uint32_t seed = 0; seed < seed_count; seed++)
        if (group_of_seed[seed] == from)
            group_of_seed[seed] = (uint16_t)to;
}

uint32_t coral_merge_groups(Group *groups, uint32_t count, uint16_t *group_of_seed, uint32_t seed_count) {
    for (uint32_t before = 0; before != count;) {
        before = count;
        for (uint32_t kept = 0; kept < count; kept++) {
            for (uint32_t other = count - 1; other > kept; other--) {
                if (!are_near(&groups[kept], &groups[other]))
                    continue;
                groups[kept] = enclose(&groups[kept], &groups[other]);
                renumber(group_of_seed, seed_count, other, kept);
                groups[other] = groups[--count];
                renumber(group_of_seed, seed_count, count, other);
            }
        }
    }
    return count;
}

#include "kernels/coral_model/skeleton.h"

#define SHORTEST_STRETCH (SKELETON_UNIT / 4) // of a twig of one particle
#define TIP_LINKS 4.0F                       // how far from its end a limb has lost half of a tip's paleness

KERNEL_FN Site link_between(Site from, Site to) {
    Site link = {to.x - from.x, to.y - from.y, to.z - from.z};
    return link;
}

KERNEL_FN int32_t links_to_tip(const SkeletonArgs *a, uint32_t i) {
    return a->subtrees[i].deepest - a->depths[i];
}

KERNEL(skeleton_count_links, SkeletonArgs) {
    a->depths[i] = a->parents[i] >= 0;
}

// A sum along each path hands the number on.
KERNEL(skeleton_number_seeds, SkeletonArgs) {
    a->colonies[i] = a->parents[i] < 0 ? (int32_t)i : 0;
}

KERNEL(skeleton_start_subtrees, SkeletonArgs) {
    Subtree alone = {1, a->depths[i]};
    a->subtrees[i] = alone;
    a->heirs[i] = 0;
}

KERNEL(skeleton_find_heirs, SkeletonArgs) {
    if (a->parents[i] < 0)
        atomic_max_i32(a->greatest_depth, MAX(a->subtrees[i].deepest, 1));
    else
        atomic_max_u64(&a->heirs[a->parents[i]], (uint64_t)a->subtrees[i].size << 32 | i);
}

KERNEL(skeleton_place_on_lattice, SkeletonArgs) {
    a->places[i] = site_scaled(a->sites[i], SKELETON_UNIT);
}

// Only the first particle of a branch gets a stretch here. A sum along the branch hands it to the others.
KERNEL(skeleton_start_branches, SkeletonArgs) {
    int32_t parent = a->parents[i];
    bool is_heir = parent >= 0 && (uint32_t)a->heirs[parent] == i;
    int32_t length = parent < 0 ? a->twig : MIN(links_to_tip(a, i), a->twig);
    a->branch_parents[i] = is_heir ? parent : -1;
    a->stretches[i] = is_heir ? 0 : SHORTEST_STRETCH + (SKELETON_UNIT - SHORTEST_STRETCH) * length / a->twig;
}

// A seed's link runs from the origin.
KERNEL(skeleton_stretch_links, SkeletonArgs) {
    int32_t parent = a->parents[i];
    Site link = parent < 0 ? a->sites[i] : link_between(a->sites[parent], a->sites[i]);
    a->places[i] = site_scaled(link, a->stretches[i]);
}

// Moves each ball to the mean of itself, its parent and its heir. That straightens the stair steps that the
// lattice leaves in a limb.
KERNEL(skeleton_ease, SkeletonArgs) {
    Site place = a->places[i];
    if (a->parents[i] >= 0 && a->heirs[i]) {
        Site parent = a->places[a->parents[i]], heir = a->places[(uint32_t)a->heirs[i]];
        place.x = (parent.x + place.x + heir.x) / 3;
        place.y = (parent.y + place.y + heir.y) / 3;
        place.z = (parent.z + place.z + heir.z) / 3;
    }
    a->new_places[i] = place;
}

// Easing pulls a limb away from its side branches, and they must follow it.
KERNEL(skeleton_shorten_links, SkeletonArgs) {
    int32_t parent = a->parents[i];
    Site link = parent < 0 ? a->places[i] : link_between(a->places[parent], a->places[i]);
    Vec3 along = site_point(link);
    float length = vec3_length(along);
    if (parent >= 0 && length > SKELETON_UNIT) {
        along = vec3_scale(along, SKELETON_UNIT / length);
        link.x = (int32_t)along.x;
        link.y = (int32_t)along.y;
        link.z = (int32_t)along.z;
    }
    a->new_places[i] = link;
}

// No ball may stray out of the coral's bounds, where it could sink into the floor.
KERNEL_FN float within_bounds(int32_t place, int32_t low, int32_t high) {
    float at = (float)place * (1.0F / SKELETON_UNIT);
    return CLAMP(at, (float)low, (float)high);
}

KERNEL(skeleton_make_balls, SkeletonArgs) {
    Site place = a->places[i];
    uint32_t size = a->subtrees[i].size;
    float out = (float)a->depths[i] / (float)*a->greatest_depth;
    float near_tip = TIP_LINKS / (TIP_LINKS + (float)links_to_tip(a, i));
    Ball *ball = &a->balls[i];
    ball->at = vec3(within_bounds(place.x, a->low.x, a->high.x), within_bounds(place.y, a->low.y, a->high.y),
                    within_bounds(place.z, a->low.z, a->high.z));
    ball->radius = size < COMMON_SIZES ? a->common_radii[size] : a->tip * (float)math_pow(size, a->taper);
    ball->tip_tint = sqrtf(out);
    ball->tint = ball_tint(ball, near_tip);
    ball->size = size;
    ball->color = a->colonies ? a->colony_colors[a->colonies[i]] : 0;
    ball->parent = a->parents[i];
}

KERNEL_HEAVY(skeleton_measure, BallArgs) {
    for (int axis = 0; axis < 3; axis++) {
        int32_t low = INT32_MAX, high = INT32_MIN;
        int64_t sum = 0;
        for (uint32_t ball = i * EXTENT_RUN; ball < MIN((i + 1) * EXTENT_RUN, a->count); ball++) {
            int32_t centre = (int32_t)(vec3_along(a->balls[ball].at, axis) * SKELETON_UNIT);
            int32_t radius = (int32_t)(a->balls[ball].radius * SKELETON_UNIT);
            low = MIN(low, centre - radius);
            high = MAX(high, centre + radius);
            sum += centre;
        }
        atomic_min_i32(&a->extent->low[axis], low);
        atomic_max_i32(&a->extent->high[axis], high);
        atomic_add_u64(&a->extent->sums[axis], (uint64_t)sum);
    }
}

// The floor cuts the balls of the foot's slab in half, so they need twice the radius.
KERNEL(skeleton_thicken, BallArgs) {
    Ball *ball = &a->balls[i];
    bool is_slab = i >= a->particle_count && ball->parent < 0;
    float least = is_slab ? 2 * a->least_radius : a->least_radius;
    ball->radius = MAX(ball->radius, least);
}

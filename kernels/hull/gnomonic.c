#include "kernels/hull/gnomonic.h"

#define LEAST_MARGIN 1e-9 // a cosine; points that leave less are taken to be on opposite sides of the Earth
#define MARGIN_SHARE 0.25 // of the best margin, that will do
#define STRAIGHT_ERROR 1e-14   // radians, or 0.06 micrometres: how far rounding may move a point off a line
#define KEY_STEPS 2147483647.0 // to a unit of cosine, so that the range from -1 to 1 fills half a key

KERNEL(gnomonic_aim, GnomonicArgs) {
    Point3 direction = a->directions[i] = earth_direction(point_at(&a->points, i));
    uint32_t group = group_of(&a->groups, i);
    if (i != a->groups.starts[group])
        return;
    Hemisphere first = {direction, {direction, direction, direction}, 1, 1, UINT64_MAX, false};
    a->hemispheres[group] = first;
}

KERNEL(gnomonic_find_farthest, GnomonicArgs) {
    Hemisphere *hemisphere = &a->hemispheres[group_of(&a->groups, i)];
    if (hemisphere->is_settled)
        return;
    double cosine = point3_dot(hemisphere->centre, a->directions[i]);
    if (cosine < MARGIN_SHARE * hemisphere->margin)
        lower_u64(&hemisphere->farthest, (uint64_t)((MAX(cosine, -1.0) + 1) * KEY_STEPS) << 32 | i);
}

// Tries the centre that is equally far from `added`, `one` and `other`. If `count` is 1, the last two are the
// same.
KERNEL_FN void try_rim(const Hemisphere *old, Point3 added, Point3 one, Point3 other, int count,
                       Hemisphere *best) {
    Point3 centre = point3_unit(count == 1 ? point3_plus(added, one) : point3_normal(added, one, other));
    centre = point3_times(centre, point3_dot(centre, added) < 0 ? -1 : 1);
    double margin = point3_dot(centre, added);
    for (int i = 0; i < old->rim_count; i++)
        margin = MIN(margin, point3_dot(centre, old->rim[i]));
    Hemisphere tried = {centre, {added, one, other}, count + 1, margin, UINT64_MAX, false};
    if (margin > best->margin)
        *best = tried;
}

// A step towards the smallest cap that holds the group, as Gilbert, Johnson and Keerthi (1988) take them.
KERNEL_HEAVY(gnomonic_recentre, GnomonicArgs) {
    Hemisphere old = a->hemispheres[i], best = old;
    if (old.farthest == UINT64_MAX) {
        a->hemispheres[i].is_settled = true;
        return;
    }
    Point3 added = a->directions[(uint32_t)old.farthest];
    best.margin = -1;
    for (int one = 0; one < old.rim_count; one++)
        for (int other = one; other < old.rim_count; other++)
            try_rim(&old, added, old.rim[one], old.rim[other], one == other ? 1 : 2, &best);
    a->hemispheres[i] = best;
    raise_u32(&a->tally->unsettled, 1);
    if (best.margin < LEAST_MARGIN || a->is_last_pass)
        lower_u32(&a->tally->too_wide, i);
}

KERNEL(gnomonic_project, GnomonicArgs) {
    Point3 seen = earth_seen_from(a->hemispheres[group_of(&a->groups, i)].centre, a->directions[i]);
    Point2 projected = {seen.x / seen.z, seen.y / seen.z};
    a->projected[i] = projected;
}

// Whether a point of the ring lies between two others, but for rounding.
KERNEL_FN bool is_between(const GnomonicArgs *a, uint32_t before, uint32_t middle, uint32_t after) {
    Point3 at = a->directions[a->ring[middle]], back = point3_minus(a->directions[a->ring[before]], at);
    Point3 ahead = point3_minus(a->directions[a->ring[after]], at);
    double bend = fabs(point3_dot(at, point3_cross(back, ahead)));
    double span = point3_length(point3_cross(point3_plus(at, back), point3_minus(ahead, back)));
    return point3_dot(back, ahead) < 0 && bend <= STRAIGHT_ERROR * span;
}

// Points along a meridian or the equator are in line, but their rounded projections are not quite.
KERNEL_HEAVY(gnomonic_find_corners, GnomonicArgs) {
    uint32_t first = a->ring_starts[i], end = a->ring_starts[i + 1], last_kept = end - 1,
             first_kept = POINT_NONE;
    uint32_t count = 0;
    for (uint32_t at = first; at < end; at++) {
        uint32_t next = at + 1 < end ? at + 1 : first_kept;
        a->is_corner[at] = next == POINT_NONE || !is_between(a, last_kept, at, next);
        if (a->is_corner[at]) {
            first_kept = MIN(first_kept, at);
            last_kept = at;
            count++;
        }
    }
    a->starts[i] = count;
}

// The ring begins at its least longitude, as one in the plane does at its least x.
KERNEL_HEAVY(gnomonic_list_corners, GnomonicArgs) {
    uint32_t first = a->ring_starts[i], size = a->ring_starts[i + 1] - first, least = 0, out = a->starts[i];
    Point3 best = {INFINITY, INFINITY, 0};
    for (uint32_t along = 0; along < size; along++) {
        Point3 point = point_at(&a->points, a->ring[first + along]);
        if (a->is_corner[first + along] && (point.x < best.x || (point.x == best.x && point.y < best.y))) {
            best = point;
            least = along;
        }
    }
    for (uint32_t along = 0; along < size; along++)
        if (a->is_corner[first + (least + along) % size])
            a->indices[out++] = a->ring[first + (least + along) % size];
}

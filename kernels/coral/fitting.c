#include "kernels/coral/fitting.h"

// A point this far inside a sphere still lies inside it once it is rounded to a site.
#define INNER_MARGIN 0.9F

KERNEL_FN Site lowest_of(const FitArgs *a, const Bead *bead) {
    Site low = {a->low.x, a->has_own_floors ? a->seeds[bead->colony].y : a->low.y, a->low.z};
    return low;
}

// A place halfway between two sites is moved on by a step, so that one site is always the nearest.
KERNEL_FN int32_t in_steps(float place, int32_t low, int32_t high) {
    int32_t steps = math_round(CLAMP(place, (float)low, (float)high) * CAST_UNIT);
    return steps + (steps % CAST_UNIT != 0 && steps % (CAST_UNIT / 2) == 0);
}

KERNEL_FN Site centre_in_steps(const FitArgs *a, const Bead *bead) {
    Vec3 at = vec3_step(site_point(a->seeds[bead->colony]), bead->at, a->scale);
    Site low = lowest_of(a, bead);
    Site centre = {in_steps(at.x, low.x, a->high.x), in_steps(at.y, low.y, a->high.y),
                   in_steps(at.z, low.z, a->high.z)};
    return centre;
}

KERNEL_FN Vec3 in_sites(Site steps) {
    return vec3_scale(site_point(steps), 1.0F / CAST_UNIT);
}

// The parent's site that is nearest to a point, or nearly.
KERNEL_FN Site anchor_toward(const FitArgs *a, const Bead *parent, Vec3 point) {
    Vec3 centre = in_sites(centre_in_steps(a, parent)), way = vec3_sub(point, centre);
    float length = vec3_length(way),
          reach = (float)fitted_radius(parent->radius, a->scale) / CAST_UNIT - INNER_MARGIN;
    return site_near(reach <= 0 || length == 0 ? centre : vec3_step(centre, way, MIN(reach / length, 1.0F)));
}

KERNEL(cast_fit_beads, FitArgs) {
    const Bead *bead = &a->beads[i];
    CastBead *cast = &a->fitted[i];
    cast->centre = centre_in_steps(a, bead);
    cast->radius = fitted_radius(bead->radius, a->scale);
    cast->parent = bead->parent;
    Vec3 centre = in_sites(cast->centre),
         corner = vec3_scale(vec3(1, 1, 1), (float)cast->radius / CAST_UNIT + 0.5F);
    cast->core = site_near(centre);
    cast->anchor = bead->parent < 0 ? cast->core : anchor_toward(a, &a->beads[bead->parent], centre);
    Site first = site_near(vec3_sub(centre, corner)), last = site_near(vec3_add(centre, corner));
    cast->low = site_clamped(first, lowest_of(a, bead), cast->anchor);
    cast->high = site_clamped(last, cast->anchor, a->high);
    a->rows[i] = (uint32_t)((cast->high.y - cast->low.y + 1) * (cast->high.z - cast->low.z + 1));
    if (first.x < a->low.x || first.z < a->low.z || last.x > a->high.x || last.y > a->high.y ||
        last.z > a->high.z)
        atomic_or_u32(a->is_confined, 1);
}

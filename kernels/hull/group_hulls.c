#include "kernels/hull/group_hulls.h"

#include "kernels/hull/simplex.h"

KERNEL(group_simplex_offer, GroupSolidArgs) {
    uint32_t group = group_of(&a->groups, i), first = a->groups.starts[group];
    GroupSimplex *simplex = &a->simplices[group];
    if (simplex->known < a->known)
        return;
    const uint32_t start[] = {first, first};
    double gain =
        simplex_gain(&a->sorted, a->known ? simplex->corners : start, a->known, point_at(&a->sorted, i));
    if (gain >= 0)
        raise_u64(&simplex->best, point_key(i, gain));
}

KERNEL(group_simplex_take, GroupSolidArgs) {
    GroupSimplex *simplex = &a->simplices[i];
    if (simplex->best)
        simplex->corners[simplex->known++] = key_point(simplex->best);
    simplex->best = 0;
    a->solid_numbers[i] = a->hulls.is_solid[i] = simplex->known == 4;
}

KERNEL(group_list_corners, GroupSolidArgs) {
    for (int corner = 0; a->hulls.is_solid[i] && corner < 4; corner++)
        a->corners[4 * (size_t)a->solid_numbers[i] + corner] = a->simplices[i].corners[corner];
}

KERNEL(group_assign_solids, GroupSolidArgs) {
    uint32_t group = group_of(&a->groups, i);
    a->solids[i] = a->hulls.is_solid[group] ? a->solid_numbers[group] : POINT_NONE;
}

// A solid's shadow is not wanted, so it is a single point.
KERNEL(group_cast_shadows, GroupSolidArgs) {
    const GroupSimplex *simplex = &a->simplices[group_of(&a->groups, i)];
    Point2 shadow = {0, 0};
    if (simplex->known < 4) {
        Point3 at[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
        for (int corner = 0; corner < simplex->known; corner++)
            at[corner] = point_at(&a->sorted, simplex->corners[corner]);
        shadow = point3_shadow(point_at(&a->points, i), simplex_clear_axis(at, simplex->known));
    }
    a->shadows[i] = shadow;
}

KERNEL(group_mark_flat_vertices, GroupSolidArgs) {
    uint32_t point = a->flat_points[i];
    if (!a->hulls.is_solid[group_of(&a->groups, point)])
        a->numbers[point] = 1;
}

KERNEL(group_count_triangles, GroupSolidArgs) {
    uint32_t first = a->hulls.vertex_starts[i] = a->numbers[a->groups.starts[i]];
    bool is_group = i < a->groups.count, is_solid = is_group && a->hulls.is_solid[i];
    uint32_t vertices = is_group ? a->numbers[a->groups.starts[i + 1]] - first : 0;
    a->solid_starts[i] = is_solid ? 2 * vertices - 4 : 0;
    a->hulls.triangle_starts[i] = is_solid ? 2 * vertices - 4 : MAX(vertices, 2) - 2;
}

KERNEL(group_list_flat_vertices, GroupSolidArgs) {
    uint32_t point = a->flat_points[i], group = group_of(&a->groups, point);
    if (a->hulls.is_solid[group])
        return;
    uint32_t first = a->hulls.vertex_starts[group], along = i - a->flat_starts[group];
    a->hulls.indices[a->numbers[point]] = point;
    a->hulls.rings[first + along] = a->numbers[point] - first;
    if (a->numbers[point] == first)
        a->hubs[group] = along;
}

KERNEL(group_list_triangles, GroupSolidArgs) {
    uint32_t group = stretch_of(a->hulls.triangle_starts, a->groups.count, i);
    uint32_t along = i - a->hulls.triangle_starts[group], first = a->hulls.vertex_starts[group];
    uint32_t vertices = a->hulls.vertex_starts[group + 1] - first;
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t number = 0;
        if (a->hulls.is_solid[group])
            number = a->solid_triangles[3 * (size_t)(a->solid_starts[group] + along) + corner] - first;
        else if (corner > 0)
            number = a->hulls.rings[first + (a->hubs[group] + along + corner) % vertices];
        a->hulls.triangles[3 * (size_t)i + corner] = number;
    }
}

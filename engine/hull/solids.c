// Every step of growing a surface is local, so the surfaces of all groups share one array of faces and grow
// in the same launches, whatever their sizes. Flat groups are wrapped by their shadows.
#include "engine/hull/solids.h"

#include "engine/hull/curve.h"
#include "engine/hull/facets.h"
#include "engine/hull/grow.h"
#include "engine/hull/polygon.h"
#include "kernels/runtime/primitives.h"

static Tetrahedra find_tetrahedra(Context *context, GroupSolidArgs *args) {
    uint32_t groups = args->groups.count, points = args->points.count;
    args->simplices = CONTEXT_NEW_ZEROED(context, GroupSimplex, groups);
    args->solid_numbers = CONTEXT_NEW(context, uint32_t, groups);
    args->hulls.is_solid = CONTEXT_NEW(context, uint8_t, groups);
    for (args->known = 0; args->known < 4; args->known++) {
        group_simplex_offer(context, points, args);
        group_simplex_take(context, groups, args);
    }
    uint32_t count = primitive_scan(context, args->solid_numbers, groups);
    args->corners = CONTEXT_NEW(context, uint32_t, 4 * (size_t)count);
    args->solids = CONTEXT_NEW(context, uint32_t, points);
    group_list_corners(context, groups, args);
    group_assign_solids(context, points, args);
    return (Tetrahedra){count, args->corners, args->solids};
}

// Returns how many points their polygons have.
static uint32_t wrap_flat_groups(Context *context, GroupSolidArgs *args, HullMethod method) {
    args->shadows = CONTEXT_NEW(context, Point2, args->points.count);
    group_cast_shadows(context, args->points.count, args);
    Points shadows = {(const double *)args->shadows, args->points.count, 2};
    HullRings rings = hull_polygons(context, &shadows, &args->groups, method);
    context_free(context, args->shadows);
    args->flat_points = rings.points;
    args->flat_starts = rings.starts;
    return rings.count;
}

static void list_hulls(Context *context, GroupSolidArgs *args, Facets *facets, uint32_t flat_count) {
    GroupHulls *hulls = &args->hulls;
    size_t starts = (size_t)hulls->count + 1;
    args->numbers = facets->args.numbers;
    group_mark_flat_vertices(context, flat_count, args);
    hulls->vertex_count = primitive_scan(context, args->numbers, (size_t)args->points.count + 1);
    hulls->vertex_starts = CONTEXT_NEW(context, uint32_t, starts);
    hulls->triangle_starts = CONTEXT_NEW(context, uint32_t, starts);
    args->solid_starts = CONTEXT_NEW(context, uint32_t, starts);
    group_count_triangles(context, starts, args);
    hulls->triangle_count = primitive_scan(context, hulls->triangle_starts, starts);
    facets_cut(context, facets, hulls->vertex_count, primitive_scan(context, args->solid_starts, starts));

    hulls->indices = facets->args.indices;
    hulls->rings = CONTEXT_NEW(context, uint32_t, hulls->vertex_count);
    hulls->triangles = CONTEXT_NEW(context, uint32_t, 3 * (size_t)hulls->triangle_count);
    args->hubs = CONTEXT_NEW(context, uint32_t, hulls->count);
    args->solid_triangles = facets->args.triangles;
    group_list_flat_vertices(context, flat_count, args);
    group_list_triangles(context, hulls->triangle_count, args);
}

GroupHulls hull_solids(Context *context, const GroupedPoints *grouped, HullMethod method) {
    uint32_t count = grouped->points.count, face_count;
    PointBox box = points_rough_box(context, &grouped->points);
    GroupSolidArgs args = {.points = points_at_easy_scale(context, &grouped->points, &box),
                           .groups = grouped->groups,
                           .hulls.count = grouped->groups.count};
    uint32_t *places = curve_order_points(context, &args.points, box, NULL, count, &args.groups);
    args.sorted = points_gather(context, &args.points, places, count);
    Tetrahedra tetrahedra = find_tetrahedra(context, &args);
    uint32_t flat_count = tetrahedra.count < args.groups.count ? wrap_flat_groups(context, &args, method) : 0;

    HullSurface surface = surface_grow(context, &args.sorted, &tetrahedra, method, &face_count);
    context_progress(context, "facets", 0.9);
    points_look_up(context, count, &(LookUpArgs){places, surface.lowest, surface.lowest});
    Facets facets = facets_find(context, surface, face_count, count);
    list_hulls(context, &args, &facets, flat_count);
    return args.hulls;
}

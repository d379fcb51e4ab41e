// Seen from the Earth's centre, the sections through that centre are straight lines. So each group is
// projected from there onto a plane that faces its middle, and wrapped in that plane.
#include "engine/hull/on_earth.h"

#include "kernels/hull/gnomonic.h"
#include "kernels/runtime/primitives.h"

#define MOST_PASSES 64

static void find_hemispheres(Context *context, GnomonicArgs *args, const uint32_t *members) {
    HemisphereTally tally = {1, POINT_NONE};
    gnomonic_aim(context, args->points.count, args);
    for (int pass = 1; tally.unsettled && tally.too_wide == POINT_NONE; pass++) {
        tally.unsettled = 0;
        args->is_last_pass = pass == MOST_PASSES;
        context_upload(context, args->tally, &tally, sizeof tally);
        gnomonic_find_farthest(context, args->points.count, args);
        gnomonic_recentre(context, args->groups.count, args);
        context_download(context, &tally, args->tally, sizeof tally);
    }
    if (tally.too_wide == POINT_NONE || !context_ok(context))
        return;
    uint32_t start, point;
    context_download(context, &start, args->groups.starts + tally.too_wide, sizeof start);
    context_download(context, &point, members + start, sizeof point);
    if (args->groups.ids)
        context_fail(context, STATUS_INVALID,
                     "params.points has a group, that of point %u, which fits no hemisphere and so has no "
                     "geodesic hull",
                     point);
    else
        context_fail(context, STATUS_INVALID,
                     "params.points fit no hemisphere, and so have no geodesic hull");
}

HullRings hull_polygons_on_earth(Context *context, const GroupedPoints *grouped, HullMethod method) {
    uint32_t count = grouped->points.count, groups = grouped->groups.count;
    GnomonicArgs args = {.points = grouped->points,
                         .groups = grouped->groups,
                         .directions = CONTEXT_NEW(context, Point3, count),
                         .hemispheres = CONTEXT_NEW(context, Hemisphere, groups),
                         .tally = CONTEXT_NEW(context, HemisphereTally, 1),
                         .projected = CONTEXT_NEW(context, Point2, count)};
    find_hemispheres(context, &args, grouped->members);
    gnomonic_project(context, count, &args);
    HullRings rough =
        hull_polygons(context, &(Points){(const double *)args.projected, count, 2}, &args.groups, method);

    args.ring = rough.points;
    args.ring_starts = rough.starts;
    args.is_corner = CONTEXT_NEW(context, uint8_t, rough.count);
    args.starts = CONTEXT_NEW_ZEROED(context, uint32_t, (size_t)groups + 1);
    gnomonic_find_corners(context, groups, &args);
    uint32_t corners = primitive_scan(context, args.starts, (size_t)groups + 1);
    args.indices = CONTEXT_NEW(context, uint32_t, corners);
    gnomonic_list_corners(context, groups, &args);
    return (HullRings){args.indices, args.starts, corners};
}

#include "engine/hull/solid.h"

#include "engine/hull/curve.h"
#include "engine/hull/facets.h"
#include "engine/hull/grow.h"
#include "engine/hull/polygon.h"
#include "engine/hull/sieve.h"
#include "kernels/hull/simplex.h"
#include "kernels/runtime/primitives.h"

#include <assert.h>

#define SIMPLEX_SAMPLE 4096

static uint64_t try_to_extend(Context *context, SimplexArgs *args, uint32_t stride) {
    uint64_t best;
    args->stride = stride;
    simplex_extend(context, args->points.count / stride, args);
    context_download(context, &best, args->best, sizeof best);
    return best;
}

// Finds as many independent points as there are, up to four, and returns how many. A sample nearly always
// has them; only to prove that there are no more must every point be tried.
static int find_simplex(Context *context, const Points *points, uint32_t corners[4]) {
    SimplexArgs args = {.points = *points, .best = CONTEXT_NEW(context, uint64_t, 1)};
    uint32_t stride = MAX(points->count / SIMPLEX_SAMPLE, 1);
    for (; args.known < 4; args.known++) {
        context_fill(context, args.best, 0, sizeof *args.best);
        uint64_t best = try_to_extend(context, &args, stride);
        if (best == 0 && stride > 1)
            best = try_to_extend(context, &args, 1);
        if (best == 0)
            break;
        corners[args.known] = args.corners[args.known] = key_point(best);
    }
    return args.known;
}

static int clear_axis(Context *context, const Points *points, const uint32_t corners[4], int known) {
    Point3 at[3] = {0};
    for (int i = 0; i < known; i++)
        context_download(context, &at[i], points->coordinates + 3 * (size_t)corners[i], sizeof at[i]);
    return simplex_clear_axis(at, known);
}

// The hull of points that lie in one plane. The shape's indices are places in `kept`.
static HullShape flat_shape(Context *context, const Points *points, const uint32_t *kept, uint32_t kept_count,
                            int axis, HullMethod method) {
    GatherArgs shadow = {*points, kept, axis, CONTEXT_NEW(context, double, 2 * (size_t)kept_count)};
    points_copy(context, kept_count, &shadow);
    uint32_t count, *ring = hull_polygon(context, &(Points){shadow.out, kept_count, 2}, method, &count);

    RankArgs rank = {ring, CONTEXT_NEW(context, uint64_t, count), CONTEXT_NEW(context, uint32_t, count),
                     CONTEXT_NEW(context, uint32_t, count), CONTEXT_NEW(context, uint32_t, count)};
    fan_begin_rank(context, count, &rank);
    primitive_sort(context, rank.keys, rank.places, count, bits_needed(points->count));
    fan_end_rank(context, count, &rank);

    uint32_t triangle_count = MAX(count, 2) - 2;
    FanArgs fan = {rank.numbers, count, 0, CONTEXT_NEW(context, uint32_t, 3 * (size_t)triangle_count)};
    context_download(context, &fan.hub, rank.places, sizeof fan.hub);
    fan_triangles(context, triangle_count, &fan);
    return (HullShape){(int)MIN(count, 3) - 1, rank.sorted,  count,
                       fan.triangles,          rank.numbers, triangle_count};
}

static HullShape read_facets(Context *context, HullSurface surface, uint32_t face_count,
                             uint32_t point_count) {
    Facets facets = facets_find(context, surface, face_count, point_count);
    uint32_t vertex_count = primitive_scan(context, facets.args.numbers, point_count);
    if (!context_ok(context))
        return (HullShape){0};
    assert(vertex_count >= 4);
    uint32_t triangle_count = 2 * vertex_count - 4; // by Euler's formula
    facets_cut(context, &facets, vertex_count, triangle_count);
    return (HullShape){3, facets.args.indices, vertex_count, facets.args.triangles, NULL, triangle_count};
}

HullShape hull_solid(Context *context, const Points *points, HullMethod method) {
    context_progress(context, "sieve", 0.2);
    PointBox box = points_rough_box(context, points);
    Points easy = points_at_easy_scale(context, points, &box);
    uint32_t count, *kept = hull_sieve(context, &easy, box, &count);
    uint32_t *places = curve_order_points(context, &easy, box, kept, count, NULL);
    uint32_t *sources = CONTEXT_NEW(context, uint32_t, count);
    points_look_up(context, count, &(LookUpArgs){kept, places, sources});
    Points candidates = points_gather(context, &easy, sources, count);

    context_progress(context, "hull", 0.3);
    uint32_t corners[4] = {0}, face_count;
    int known = find_simplex(context, &candidates, corners);
    if (!context_ok(context))
        return (HullShape){0};
    HullShape shape;
    if (known < 4) {
        int axis = clear_axis(context, &candidates, corners, known);
        shape = flat_shape(context, &easy, kept, count, axis, method);
    } else {
        Tetrahedra first = {1, context_import(context, corners, sizeof corners)};
        HullSurface surface = surface_grow(context, &candidates, &first, method, &face_count);
        context_progress(context, "facets", 0.9);
        points_look_up(context, count, &(LookUpArgs){places, surface.lowest, surface.lowest});
        shape = read_facets(context, surface, face_count, count);
    }
    points_look_up(context, shape.vertex_count, &(LookUpArgs){kept, shape.indices, shape.indices});
    return shape;
}

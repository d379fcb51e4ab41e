// What the sieve leaves is sorted by x and cut into runs. Each run gets its lower and upper chain, and
// neighbours are merged across their common tangent until one is left (Preparata and Hong 1977). Unlike
// QuickHull, this has no bad case: it takes O(n log n) whatever the points are.
#include "engine/hull/polygon.h"

#include "engine/hull/sieve.h"
#include "kernels/hull/chains.h"
#include "kernels/runtime/primitives.h"

enum {
    WIDE_RUN = 16, // points, for many slow threads
    NARROW_RUN = 1 << 16,
    COPIES_A_LANE = 8,
};

static Points sort_once(Context *context, ChainKeyArgs *args) {
    args->keys = CONTEXT_NEW(context, uint64_t, args->count);
    chain_keys(context, args->count, args);
    primitive_sort(context, args->keys, args->indices, args->count, args->is_rough ? ROUGH_KEY_BITS : 64);
    Points sorted = points_gather(context, &args->points, args->indices, args->count);
    args->sorted = (Point2 *)sorted.coordinates;
    if (args->is_rough)
        chain_break_ties(context, args->count, args);
    context_free(context, args->keys);
    return sorted;
}

// A stable sort of the indices. Returns their points, in a new block.
static Points sort_by_x(Context *context, const Points *points, PointBox box, uint32_t *indices,
                        uint32_t count) {
    // The box is only rough, so the steps reach a width beyond it on either side.
    double width = box.high.x - box.low.x;
    ChainKeyArgs args = {*points,
                         indices,
                         count,
                         true,
                         box.low.x - width,
                         UINT32_MAX / (3 * width),
                         .ties_are_broken = context_alloc_filled(context, 1, sizeof(uint32_t), 1)};
    Points sorted = sort_once(context, &args);
    uint32_t is_done;
    context_download(context, &is_done, args.ties_are_broken, sizeof is_done);
    if (is_done)
        return sorted;
    context_free(context, sorted.coordinates);
    args.is_rough = false;
    return sort_once(context, &args);
}

static void swap(uint32_t **a, uint32_t **b) {
    uint32_t *first = *a;
    *a = *b;
    *b = first;
}

static ChainArgs find_chains(Context *context, const Points *sorted, HullMethod method) {
    ChainArgs args = {.points = (const Point2 *)sorted->coordinates, .count = sorted->count};
    args.width = method == HULL_WIDE ? WIDE_RUN : NARROW_RUN;
    args.runs = (args.count + args.width - 1) / args.width;
    args.chains = CONTEXT_NEW(context, uint32_t, 2 * (size_t)args.count);
    args.merged = CONTEXT_NEW(context, uint32_t, 2 * (size_t)args.count);
    args.sizes = CONTEXT_NEW(context, uint32_t, 2 * (size_t)args.runs);
    args.merged_sizes = CONTEXT_NEW(context, uint32_t, 2 * (size_t)args.runs);
    args.bridges = CONTEXT_NEW(context, Bridge, 2 * (size_t)args.runs);
    chain_scan(context, 2 * (size_t)args.runs, &args);
    while (args.runs > 1) {
        size_t pairs = (args.runs + 1) / 2;
        args.lanes = method == HULL_WIDE ? args.width / COPIES_A_LANE : 1;
        chain_bridge(context, 2 * pairs, &args);
        chain_join(context, 2 * pairs * args.lanes, &args);
        swap(&args.chains, &args.merged);
        swap(&args.sizes, &args.merged_sizes);
        args.runs = (uint32_t)pairs;
        args.width *= 2;
    }
    return args;
}

static bool same_entry(Context *context, const uint32_t *a, const uint32_t *b) {
    uint32_t first, second;
    context_download(context, &first, a, sizeof first);
    context_download(context, &second, b, sizeof second);
    return first == second;
}

// The lower chain, then the upper one backwards without the ends that they share.
static uint32_t close_ring(Context *context, const ChainArgs *chains, const uint32_t *indices,
                           uint32_t *ring) {
    uint32_t sizes[2];
    context_download(context, sizes, chains->sizes, sizeof sizes);
    if (!context_ok(context))
        return 0;
    const uint32_t *lower = chains->chains, *upper = lower + chains->count, *end = upper + sizes[1];
    if (same_entry(context, lower + sizes[0] - 1, end - 1))
        end--;
    if (upper < end && same_entry(context, lower, upper))
        upper++;
    uint32_t count = sizes[0] + (uint32_t)(end - upper);
    chain_ring(context, count, &(RingArgs){lower, end, indices, sizes[0], ring});
    return count;
}

uint32_t *hull_polygon(Context *context, const Points *points, HullMethod method, uint32_t *count) {
    context_progress(context, "sieve", 0.2);
    PointBox box = points_rough_box(context, points);
    Points easy = points_at_easy_scale(context, points, &box);
    uint32_t kept, *indices = hull_sieve(context, &easy, box, &kept);

    context_progress(context, "hull", 0.5);
    uint32_t *ring = CONTEXT_NEW(context, uint32_t, kept);
    uint64_t mark = context_mark(context);
    Points sorted = sort_by_x(context, &easy, box, indices, kept);
    ChainArgs chains = find_chains(context, &sorted, method);
    *count = close_ring(context, &chains, indices, ring);
    context_release(context, mark);
    context_free(context, indices);
    return ring;
}

static void sort_groups_by_x(Context *context, GroupChainArgs *args) {
    args->keys = CONTEXT_NEW(context, uint64_t, args->count);
    group_chain_keys(context, args->count, args);
    primitive_sort(context, args->keys, args->indices, args->count, 64);
    group_chain_rekey(context, args->count, args);
    primitive_sort(context, args->keys, args->indices, args->count, bits_needed(args->groups.count - 1));
    context_free(context, args->keys);
    Points given = {&args->points->x, args->count, 2};
    args->points = (const Point2 *)points_gather(context, &given, args->indices, args->count).coordinates;
}

static void find_group_chains(Context *context, GroupChainArgs *args, HullMethod method) {
    size_t both = 2 * (size_t)args->count;
    args->width = method == HULL_WIDE ? WIDE_RUN : NARROW_RUN;
    args->chains = CONTEXT_NEW(context, uint32_t, both);
    args->sizes = CONTEXT_NEW(context, uint32_t, both);
    group_chain_scan(context, both, args);
    if (args->width >= args->groups.largest)
        return;
    args->merged = CONTEXT_NEW(context, uint32_t, both);
    args->bridges = CONTEXT_NEW(context, Bridge, both);
    for (; args->width < args->groups.largest; args->width *= 2) {
        group_chain_bridge(context, both, args);
        group_chain_join(context, both, args);
        swap(&args->chains, &args->merged);
    }
}

HullRings hull_polygons(Context *context, const Points *points, const PointGroups *groups,
                        HullMethod method) {
    HullRings rings = {.starts = CONTEXT_NEW_ZEROED(context, uint32_t, (size_t)groups->count + 1)};
    if (groups->count == 1) { // which can be sieved
        rings.points = hull_polygon(context, points, method, &rings.count);
        context_upload(context, rings.starts + 1, &rings.count, sizeof rings.count);
        return rings;
    }
    rings.points = CONTEXT_NEW(context, uint32_t, points->count);
    uint64_t mark = context_mark(context);
    PointBox box = points_rough_box(context, points);
    GroupChainArgs args = {.points = (const Point2 *)points_at_easy_scale(context, points, &box).coordinates,
                           .count = points->count,
                           .groups = *groups,
                           .indices = CONTEXT_NEW(context, uint32_t, points->count),
                           .ring_starts = rings.starts,
                           .ring = rings.points};
    sort_groups_by_x(context, &args);
    find_group_chains(context, &args, method);
    group_chain_count(context, groups->count, &args);
    rings.count = primitive_scan(context, rings.starts, (size_t)groups->count + 1);
    group_chain_ring(context, rings.count, &args);
    context_release(context, mark);
    return rings;
}

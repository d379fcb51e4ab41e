// Rabin's method (1976), with the sample of Dietzfelbinger et al. (1997). The least distance among n random
// pairs is the side of a grid in which, however the points lie, only O(n) pairs are expected to be
// neighbours. Cells are hashed, so empty space costs nothing. Floating point only rules pairs out;
// those left are compared exactly.
#include "engine/closest_pair/closest_pair.h"

#include "kernels/closest_pair/grid.h"
#include "kernels/runtime/primitives.h"

#include <assert.h>

// Equal points would all share a cell, so they get a method of their own.
static Pair least_twins(Context *context, GridArgs *grid) {
    Pair pair;
    grid->twins = context_alloc_filled(context, 1, sizeof(Pair), 0xff);
    pair_insert_place(context, grid->points.count, grid);
    pair_find_twin(context, grid->points.count, grid);
    context_download(context, &pair, grid->twins, sizeof pair);
    return pair;
}

static Pair best_of_partners(Context *context, const GridArgs *grid) {
    uint32_t *firsts = grid->next; // the lists are done with
    HeatArgs heat = {.points = grid->points, .firsts = firsts, .partners = grid->partners};
    heat.count = primitive_compact(context, grid->has_partner, grid->points.count, firsts);
    assert(heat.count > 0 || !context_ok(context));
    do {
        uint32_t groups = (heat.count + PAIR_GROUP - 1) / PAIR_GROUP;
        heat.winners = CONTEXT_NEW(context, Pair, groups);
        pair_heat(context, groups, &heat);
        heat.pairs = heat.winners;
        heat.count = groups;
    } while (heat.count > 1);
    Pair pair;
    context_download(context, &pair, heat.pairs, sizeof pair);
    return pair;
}

static Pair find_pair(Context *context, const Points *points) {
    context_progress(context, "sample", 0.2);
    GridArgs grid = {.points = *points, .bucket_count = 2 * points->count};
    grid.reach = CONTEXT_NEW(context, uint64_t, 1);
    grid.buckets = context_alloc_filled(context, grid.bucket_count, sizeof(uint32_t), 0xff);
    double reach = INFINITY;
    context_upload(context, grid.reach, &reach, sizeof reach);
    pair_guess(context, points->count, &grid);
    context_download(context, &reach, grid.reach, sizeof reach);

    context_progress(context, "grid", 0.4);
    if (reach == 0)
        return least_twins(context, &grid);
    grid.side = power_of_two_above(reach);
    grid.next = CONTEXT_NEW(context, uint32_t, points->count);
    grid.partners = CONTEXT_NEW(context, uint32_t, points->count);
    grid.has_partner = CONTEXT_NEW(context, uint8_t, points->count);
    pair_insert(context, points->count, &grid);
    context_progress(context, "search", 0.7);
    pair_search(context, points->count, &grid);
    return best_of_partners(context, &grid);
}

void closest_pair_find(Context *context, const PointSource *source, Result *result) {
    context_progress(context, "points", 0);
    Points points = points_fetch(context, source);
    Pair pair = find_pair(context, &points);
    uint32_t indices[] = {(uint32_t)(pair >> 32), (uint32_t)pair};
    size_t dimensions = (size_t)points.dimensions;
    double ends[6];
    for (size_t i = 0; i < 2 && context_ok(context); i++)
        context_download(context, ends + i * dimensions, points.coordinates + indices[i] * dimensions,
                         dimensions * sizeof *ends);
    if (!context_ok(context))
        return;
    Points both = {ends, 2, points.dimensions};
    double distance = point3_length(point3_minus(point_at(&both, 0), point_at(&both, 1)));
    result_copy(result, context, "indices", ARRAY_I32, 2, 0, indices);
    result_copy(result, context, "points", ARRAY_F64, 2, dimensions, ends);
    result_copy(result, context, "distance", ARRAY_F64, 1, 0, &distance);
    result_copy(result, context, "counts", ARRAY_I64, 1, 0, &(int64_t){points.count});
    if (context_ok(context))
        closest_pair_warn_of_twins(context, result);
}

void closest_pair_warn_of_twins(Context *context, const Result *result) {
    ClosestPair pair = closest_pair_least(result);
    if (pair.distance == 0)
        context_warn(context, "equal_points", "points %d and %d are at the same place", pair.indices[0],
                     pair.indices[1]);
}

size_t closest_pair_memory(size_t points, int dimensions) {
    const size_t fixed = (size_t)1 << 20, per_point = 20; // two buckets, a link, a partner and a few heats
    return fixed + points * (sizeof(double) * (size_t)dimensions + per_point);
}

Points closest_pair_points(const Result *result) {
    const Array *points = result_find(result, "points");
    return (Points){points->data, (uint32_t)points->rows, (int)points->columns};
}

ClosestPair closest_pair_of_group(const Result *result, size_t group) {
    const int32_t *indices = result_data(result, "indices");
    const double *distances = result_data(result, "distance");
    Points ends = closest_pair_points(result);
    ends.coordinates += 2 * group * (size_t)ends.dimensions;
    ends.count = 2;
    return (ClosestPair){indices + 2 * group, ends, distances[group]};
}

ClosestPair closest_pair_least(const Result *result) {
    const double *distances = result_data(result, "distance");
    size_t best = 0;
    for (size_t group = 1, count = result_rows(result, "distance"); group < count; group++)
        if (distances[group] >= 0 && (distances[best] < 0 || distances[group] < distances[best]))
            best = group;
    return closest_pair_of_group(result, best);
}

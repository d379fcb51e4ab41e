// A tree of boxes over the points along Hilbert's curve, which each point searches from its own leaf outward.
// Floating point only rules points out; near ties are compared exactly. On the Earth the tree is of places in
// space, whose chords rule out all but near ties in the same way, and those are compared by their geodesics.
#include "engine/closest_pair/neighbors.h"

#include "engine/closest_pair/closest_pair.h"
#include "engine/closest_pair/order.h"

static uint32_t leaves_for(size_t points) {
    return 1U << bits_needed((points - 1) / TREE_LEAF);
}

static void plant_tree(Context *context, TreeArgs *args) {
    Points places = args->points;
    if (args->is_geodesic) {
        EarthArgs earth = {args->points, .out = CONTEXT_NEW(context, double, 3 * (size_t)places.count)};
        earth_place_points(context, places.count, &earth);
        places = (Points){earth.out, places.count, 3};
    }
    args->order = order_in_space(context, &places, &args->groups);
    args->sorted = points_gather(context, &places, args->order, places.count);
    if (args->is_geodesic)
        context_free(context, places.coordinates);
    args->leaves = leaves_for(places.count);
    args->boxes = CONTEXT_NEW(context, PointBox, 2 * (size_t)args->leaves);
    tree_bound_leaves(context, args->leaves, args);
    for (args->first_node = args->leaves / 2; args->first_node > 0; args->first_node /= 2)
        tree_bound_level(context, args->first_node, args);
}

static void search(Context *context, TreeArgs *args) {
    size_t entries = (size_t)args->points.count * args->wanted;
    args->neighbors = CONTEXT_NEW(context, uint32_t, entries);
    args->distances = CONTEXT_NEW(context, double, entries);
    args->least = context_alloc_filled(context, args->groups.count, sizeof(uint64_t), 0xff);
    tree_search(context, args->points.count, args);
    context_free(context, args->boxes);
    context_free(context, args->sorted.coordinates);
    context_free(context, args->order);
}

static void store_pairs(Context *context, TreeArgs *args, Result *result) {
    size_t groups = args->groups.count, dimensions = (size_t)args->points.dimensions;
    args->firsts = context_alloc_filled(context, groups, sizeof(uint32_t), 0xff);
    args->pairs = CONTEXT_NEW(context, uint32_t, 2 * groups);
    args->ends = CONTEXT_NEW(context, double, 2 * groups * dimensions);
    args->pair_distances = CONTEXT_NEW(context, double, groups);
    tree_pick_pairs(context, args->points.count, args);
    tree_list_pairs(context, groups, args);
    bool is_grouped = args->groups.ids != NULL;
    result_take(result, context, "indices", ARRAY_I32, is_grouped ? groups : 2, is_grouped ? 2 : 0,
                args->pairs);
    result_take(result, context, "points", ARRAY_F64, 2 * groups, dimensions, args->ends);
    result_take(result, context, "distance", ARRAY_F64, groups, 0, args->pair_distances);
    result_copy(result, context, "counts", ARRAY_I64, 1, 0, &(int64_t){args->points.count});
}

void neighbors_find(Context *context, const PointSource *source, const NeighborPlan *plan, Result *result) {
    context_progress(context, "points", 0);
    TreeArgs args = {.points = points_fetch(context, source),
                     .is_geodesic = plan->is_geodesic,
                     .groups = groups_import(context, &plan->groups, source->points.count),
                     .wanted = MAX(plan->neighbors, 1)};
    context_progress(context, "tree", 0.1);
    plant_tree(context, &args);
    context_progress(context, "search", 0.3);
    search(context, &args);
    context_progress(context, "result", 0.9);
    store_pairs(context, &args, result);
    if (plan->neighbors > 0) {
        result_take(result, context, "neighbors", ARRAY_I32, args.points.count, args.wanted, args.neighbors);
        result_take(result, context, "distances", ARRAY_F64, args.points.count, args.wanted, args.distances);
    }
    if (context_ok(context))
        closest_pair_warn_of_twins(context, result);
}

size_t neighbors_memory(size_t points, int dimensions, const NeighborPlan *plan) {
    const size_t fixed = (size_t)1 << 20, per_point_sorted = 45,
                 per_neighbor = sizeof(uint32_t) + sizeof(double);
    size_t given = sizeof(double) * (size_t)dimensions, placed = plan->is_geodesic ? sizeof(Point3) : given;
    size_t sorting = points * (per_point_sorted + (plan->is_geodesic ? placed : 0));
    size_t searching = points * (placed + sizeof(uint32_t) + per_neighbor * MAX(plan->neighbors, 1)) +
                       2 * sizeof(PointBox) * leaves_for(MAX(points, 1));
    return fixed + points * (given + sizeof(uint32_t)) + MAX(sorting, searching);
}

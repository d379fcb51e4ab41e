#include "api/types/closest_pair/formats.h"
#include "api/types/closest_pair/trials.h"
#include "api/types/points/examples.h"
#include "api/types/points/groups.h"
#include "api/types/points/request.h"
#include "api/types/points/write_json.h"
#include "engine/closest_pair/closest_pair.h"
#include "engine/closest_pair/neighbors.h"

// The count of points from which a GPU is faster: see docs/closest-pair.md.
#define GPU_POINTS 3000

// Fitted to `make bench-computing`.
#define CPU_MS_PER_POINT 2.4e-4
#define GPU_MS_PER_POINT 7e-7
#define GPU_START_MS 0.7

#define NEIGHBOR_SLOWDOWN 0.8 // what the search takes for each neighbour, beside the time above
#define GEODESIC_SLOWDOWN 3

static size_t least_points(const PointParams *params) {
    return params->group_by ? 1 : 2;
}

static void settle(void *params, Faults *faults) {
    points_settle(params, least_points(params), faults);
}

static NeighborPlan plan_of(const PointParams *params) {
    return (NeighborPlan){.is_geodesic = params->geodesic,
                          .neighbors = params->neighbors == PARAM_UNSET ? 0 : (uint32_t)params->neighbors};
}

// A grid finds one pair in the plane or in space faster than a tree does.
static bool needs_tree(const PointParams *params) {
    return params->group_by || params->geodesic || params->neighbors != PARAM_UNSET;
}

static Estimate estimate(const void *params) {
    PointsSize size = points_size(params);
    NeighborPlan plan = plan_of(params);
    bool has_tree = needs_tree(params);
    double work = (double)size.count * (1 + NEIGHBOR_SLOWDOWN * MAX(plan.neighbors, has_tree)) *
                  (plan.is_geodesic ? GEODESIC_SLOWDOWN : 1);
    return (Estimate){
        .host_bytes = size.memory,
        .work_bytes = has_tree ? neighbors_memory(size.count, size.dimensions, &plan)
                               : closest_pair_memory(size.count, size.dimensions),
        .result_bytes = size.count * plan.neighbors * (sizeof(int32_t) + sizeof(double)),
        .prefers_gpu = size.count >= GPU_POINTS,
        .cpu_ms = CPU_MS_PER_POINT * work,
        .gpu_ms = GPU_START_MS + GPU_MS_PER_POINT * work,
    };
}

static const void *load(Context *context, const void *params) {
    return points_load(context, params, least_points(params));
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    const LoadedPoints *points = loaded;
    NeighborPlan plan = plan_of(params);
    plan.groups = points->groups;
    if (needs_tree(params))
        neighbors_find(context, &points->source, &plan, result);
    else
        closest_pair_find(context, &points->source, result);
    points_store_keys(context, points, result);
    if (plan.groups.ids && plan.neighbors > 0)
        result_copy(result, context, "groups", ARRAY_I32, points->source.points.count, 0, plan.groups.ids);
}

static json_t *summary(const Result *result) {
    const int64_t *counts = result_data(result, "counts");
    ClosestPair pair = closest_pair_least(result);
    bool is_lone = pair.indices[0] < 0;
    return json_pack("{sI so* si so so}", "points", (json_int_t)counts[0], "groups", groups_summary(result),
                     "dimensions", pair.ends.dimensions, "indices",
                     is_lone ? json_null() : json_pack("[ii]", pair.indices[0], pair.indices[1]), "distance",
                     points_measure(is_lone ? NAN : pair.distance));
}

static const PublicArray arrays[] = {
    {"indices", ARRAY_I32, "[2]",
     "The pair's indices, the lower first. With group_by it has a row for each group, with -1 for a lone "
     "point."},
    {"points", ARRAY_F64, "[2, dimensions]", "Their coordinates; with group_by, two rows for each group."},
    {"distance", ARRAY_F64, "[1]",
     "The distance between them; infinite if it is too large for a double. With group_by, one for each "
     "group."},
    {"neighbors", ARRAY_I32, "[points, neighbors]",
     "With neighbors: each point's nearest, in order, and then -1."},
    {"distances", ARRAY_F64, "[points, neighbors]", "With neighbors: the distances to those, and then -1."},
    {"groups", ARRAY_I32, "[points]", "With neighbors and group_by: each point's group."},
    KEYS_ARRAY,
    {0},
};

static const Example examples[] = {
    {"Two thousand points in a disc", "{\"points\": {\"distribution\": \"ball\", \"count\": 2000}}"},
    {"A million points", "{\"points\": {\"distribution\": \"normal\", \"count\": 1000000}}"},
    {"A few points", "{\"points\": [[0, 0], [4, -1], [7, 2], [6, 6], [2, 7], [-1, 4], [3, 3], [3.3, 3.2]]}"},
    {"Points in space", "{\"points\": {\"distribution\": \"uniform\", \"count\": 5000, \"dimensions\": 3}}"},
    {"Every point's neighbours",
     "{\"points\": {\"distribution\": \"normal\", \"count\": 20000}, \"neighbors\": 3}"},
    {"Each animal's nearest sightings", "{" ANIMAL_TRACKS ", \"neighbors\": 2}"},
    {0},
};

const JobType closest_pair_type = {
    .name = "closest_pair",
    .description = "Finds exactly the two points that are nearest each other, in the plane or in space.",
    .params = closest_pair_params,
    .params_size = sizeof(PointParams),
    .formats = closest_pair_formats,
    .arrays = arrays,
    .examples = examples,
    .trials = closest_pair_trials,
    .writers_read_inputs = true,
    .settle = settle,
    .estimate = estimate,
    .load = load,
    .run = run,
    .summary = summary,
};

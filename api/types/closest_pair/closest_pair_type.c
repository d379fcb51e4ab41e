#include "api/types/closest_pair/formats.h"
#include "api/types/points/formats.h"
#include "engine/closest_pair/closest_pair.h"

// The count of points from which a GPU is faster: see docs/closest-pair.md.
#define GPU_POINTS 3000

// Fitted to docs/performance.md.
#define CPU_MS_PER_POINT 2.4e-4
#define GPU_MS_PER_POINT 7e-7
#define GPU_START_MS 0.7

static void settle(void *params, Faults *faults) {
    points_settle(params, 2, faults);
}

static Estimate estimate(const void *params) {
    PointsSize size = points_size(params);
    return (Estimate){
        .host_bytes = size.memory,
        .work_bytes = closest_pair_memory(size.count, size.dimensions),
        .prefers_gpu = size.count >= GPU_POINTS,
        .cpu_ms = CPU_MS_PER_POINT * (double)size.count,
        .gpu_ms = GPU_START_MS + GPU_MS_PER_POINT * (double)size.count,
    };
}

static const void *load(Context *context, const void *params) {
    return points_load(context, params, 2);
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    closest_pair_find(context, &((const LoadedPoints *)loaded)->source, result);
}

static json_t *summary(const Result *result) {
    const int32_t *indices = result_data(result, "indices");
    const int64_t *counts = result_data(result, "counts");
    return json_pack("{sI si s[ii] so}", "points", (json_int_t)counts[0], "dimensions",
                     closest_pair_points(result).dimensions, "indices", indices[0], indices[1], "distance",
                     points_measure(closest_pair_distance(result)));
}

static const PublicArray arrays[] = {
    {"indices", ARRAY_I32, "[2]", "The pair's indices, the lower first."},
    {"points", ARRAY_F64, "[2, dimensions]", "Their coordinates."},
    {"distance", ARRAY_F64, "[1]", "The distance between them; infinite if it is too large for a double."},
    {0},
};

static const Example examples[] = {
    {"Two thousand points in a disc", "{\"points\": {\"distribution\": \"ball\", \"count\": 2000}}"},
    {"A million points", "{\"points\": {\"distribution\": \"normal\", \"count\": 1000000}}"},
    {"A few points", "{\"points\": [[0, 0], [4, -1], [7, 2], [6, 6], [2, 7], [-1, 4], [3, 3], [3.3, 3.2]]}"},
    {"Points in space", "{\"points\": {\"distribution\": \"uniform\", \"count\": 5000, \"dimensions\": 3}}"},
    {0},
};

const JobType closest_pair_type = {
    .name = "closest_pair",
    .description = "Finds exactly the two points that are nearest each other, in the plane or in space.",
    .params = point_params,
    .params_size = sizeof(PointParams),
    .formats = closest_pair_formats,
    .arrays = arrays,
    .examples = examples,
    .writers_read_inputs = true,
    .settle = settle,
    .estimate = estimate,
    .load = load,
    .run = run,
    .summary = summary,
};

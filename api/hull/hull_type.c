#include "api/hull/formats.h"
#include "api/points/formats.h"
#include "engine/hull/hull.h"

// The counts of points from which a GPU is faster: see docs/hull.md.
#define GPU_POINTS_IN_PLANE 200000
#define GPU_POINTS_IN_SPACE 50000
#define GPU_POINTS_ON_SPHERE 5000

// Memory is set aside for a solid of so many vertices, unless the points are known to lie on a sphere.
// Reserving for the worst case would turn away large scans, of which very few points are on the hull.
#define USUAL_MOST_VERTICES 1000000

static void settle(void *params, Faults *faults) {
    points_settle(params, 1, faults);
}

static Estimate estimate(const void *params) {
    PointsSize size = points_size(params);
    bool is_sphere = size.is_drawn && size.distribution == DISTRIBUTION_SPHERE;
    size_t vertices = size.count;
    if (!is_sphere && (size.is_drawn || size.dimensions == 3))
        vertices = MIN(vertices, size.is_drawn ? USUAL_MOST_VERTICES / 10 : USUAL_MOST_VERTICES);
    size_t cross_over = size.dimensions == 2 ? GPU_POINTS_IN_PLANE : GPU_POINTS_IN_SPACE;
    return (Estimate){size.memory + hull_result_memory(size.dimensions, vertices),
                      hull_work_memory(size.count, size.dimensions, vertices),
                      .prefers_gpu = size.count >= (is_sphere ? GPU_POINTS_ON_SPHERE : cross_over)};
}

static const void *load(Context *context, const void *params) {
    return points_load(context, params, 1);
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    const LoadedPoints *points = loaded;
    hull_find(context, &points->source, context->backend->is_gpu ? HULL_WIDE : HULL_NARROW, result);
}

static json_t *summary(const Result *result) {
    const int64_t *counts = result_data(result, "counts");
    const double *measures = result_data(result, "measures");
    Points vertices = hull_vertices(result);
    return json_pack("{sI si sI sI sI so so so}", "points", (json_int_t)counts[HULL_POINTS], "dimensions",
                     vertices.dimensions, "affine_dimension", (json_int_t)counts[HULL_AFFINE_DIMENSION],
                     "vertices", (json_int_t)vertices.count, "faces",
                     (json_int_t)result_rows(result, "faces"), "area", points_measure(measures[HULL_AREA]),
                     "perimeter", points_measure(measures[HULL_PERIMETER]), "volume",
                     points_measure(measures[HULL_VOLUME]));
}

static const PublicArray arrays[] = {
    {"indices", ARRAY_I32, "[vertices]",
     "The extreme points: counter-clockwise from the least in the plane, ascending in space."},
    {"vertices", ARRAY_F64, "[vertices, dimensions]", "Their coordinates."},
    {"faces", ARRAY_I32, "[triangles, 3]", "Outward triangles that index the vertices; none in the plane."},
    {0},
};

static const Example examples[] = {
    {"A cloud in space",
     "{\"points\": {\"distribution\": \"normal\", \"count\": 100000, \"dimensions\": 3}}"},
    {"A million points in the plane", "{\"points\": {\"distribution\": \"normal\", \"count\": 1000000}}"},
    {"A few points",
     "{\"points\": [[0, 0], [4, -1], [7, 2], [6, 6], [2, 7], [-1, 4], [3, 3], [2, 1], [5, 4]]}"},
    {"Points on a sphere", "{\"points\": {\"distribution\": \"sphere\", \"count\": 500, \"dimensions\": 3}}"},
    {0},
};

const JobType hull_type = {
    .name = "hull",
    .description = "Finds the exact convex hull of points in the plane or in space.",
    .params = point_params,
    .params_size = sizeof(PointParams),
    .formats = hull_formats,
    .arrays = arrays,
    .examples = examples,
    .writers_read_inputs = true,
    .settle = settle,
    .estimate = estimate,
    .load = load,
    .run = run,
    .summary = summary,
};

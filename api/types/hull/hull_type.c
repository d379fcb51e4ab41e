#include "api/types/hull/formats.h"
#include "api/types/hull/trials.h"
#include "api/types/points/examples.h"
#include "api/types/points/groups.h"
#include "api/types/points/request.h"
#include "api/types/points/write_json.h"
#include "engine/hull/groups.h"

// The counts of points from which a GPU is faster: see docs/hull.md.
#define GPU_POINTS_IN_PLANE 200000
#define GPU_POINTS_IN_SPACE 50000
#define GPU_POINTS_ON_SPHERE 5000

#define POINTS_A_GROUP_VERTEX 4

// Milliseconds, fitted to `make bench-computing`.
typedef struct {
    double start, point, candidate, vertex;
} HullCosts;

static const HullCosts cpu_in_plane = {0, 3.5e-5, 1.8e-4, 0}, cpu_in_space = {0, 6e-5, 5e-4, 3e-3};
static const HullCosts gpu_in_plane = {0.7, 3e-7, 3e-6, 0}, gpu_in_space = {4, 1.2e-6, 2e-6, 2.5e-5};

static double time_of(const HullCosts *costs, const HullSize *size) {
    return costs->start + costs->point * (double)size->points + costs->candidate * (double)size->candidates +
           costs->vertex * (double)size->vertices;
}

static void settle(void *params, Faults *faults) {
    points_settle(params, 1, faults);
}

// The sieve keeps the points near a cloud's surface, which are about count^(2/3) times this.
static double surface_factor(const PointsSize *points) {
    if (points->dimensions == 2 || (points->is_drawn && points->distribution == DISTRIBUTION_NORMAL))
        return 3;
    return points->is_drawn && points->distribution == DISTRIBUTION_UNIFORM ? 7 : 14;
}

// Points from a file are taken for a cloud. Reserving for a sphere of them would turn away large scans,
// of which very few points are on the hull.
static HullSize guess_size(const PointsSize *points) {
    bool is_sphere = points->is_drawn && points->distribution == DISTRIBUTION_SPHERE;
    bool is_line = points->is_drawn && points->distribution == DISTRIBUTION_LINE;
    double count = (double)points->count, near_surface = surface_factor(points) * cbrt(count * count);
    double corners = 5 * sqrt(count);
    return (HullSize){
        .points = points->count,
        .dimensions = points->dimensions,
        .is_solid = points->dimensions == 3 && !is_line,
        .candidates = (size_t)(is_sphere || is_line ? count : MIN(near_surface, count)),
        .vertices = (size_t)(is_sphere ? count : MIN(corners, count)),
    };
}

static Estimate estimate(const void *params) {
    PointsSize points = points_size(params);
    const PointParams *given = params;
    HullSize size = guess_size(&points);
    size_t grouping =
        given->group_by || given->geodesic ? hull_groups_memory(points.count, given->geodesic) : 0;
    if (given->group_by) { // groups are not sieved, and small ones have many of their points as vertices
        size.candidates = size.points;
        size.vertices = size.points / POINTS_A_GROUP_VERTEX;
    }
    bool in_plane = size.dimensions == 2;
    size_t gpu_points = in_plane ? GPU_POINTS_IN_PLANE : GPU_POINTS_IN_SPACE;
    if (size.vertices == size.points || given->group_by)
        gpu_points = GPU_POINTS_ON_SPHERE;
    return (Estimate){
        .host_bytes = points.memory,
        .work_bytes = hull_work_memory(&size) + grouping,
        .result_bytes = hull_result_memory(&size),
        .prefers_gpu = size.points >= gpu_points,
        .cpu_ms = time_of(in_plane ? &cpu_in_plane : &cpu_in_space, &size),
        .gpu_ms = time_of(in_plane ? &gpu_in_plane : &gpu_in_space, &size),
    };
}

static const void *load(Context *context, const void *params) {
    return points_load(context, params, 1);
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    const LoadedPoints *points = loaded;
    GroupHullPlan plan = {points->groups, ((const PointParams *)params)->geodesic,
                          context->backend->is_gpu ? HULL_WIDE : HULL_NARROW};
    if (plan.groups.ids || plan.is_geodesic)
        hull_find_groups(context, &points->source, &plan, result);
    else
        hull_find(context, &points->source, plan.method, result);
    points_store_keys(context, points, result);
}

static json_t *total_of(const Result *result, HullMeasure measure) {
    const double *measures = result_data(result, "measures");
    double total = 0;
    for (size_t group = 0, count = hull_count(result); group < count; group++)
        total += measures[HULL_MEASURES * group + measure];
    return points_measure(total);
}

static json_t *summary(const Result *result) {
    const int64_t *counts = result_data(result, "counts");
    Points vertices = hull_vertices(result);
    return json_pack("{sI so* si sI sI sI so so so}", "points", (json_int_t)counts[HULL_POINTS], "groups",
                     groups_summary(result), "dimensions", vertices.dimensions, "affine_dimension",
                     (json_int_t)counts[HULL_AFFINE_DIMENSION], "vertices", (json_int_t)vertices.count,
                     "faces", (json_int_t)result_rows(result, "faces"), "area", total_of(result, HULL_AREA),
                     "perimeter", total_of(result, HULL_PERIMETER), "volume", total_of(result, HULL_VOLUME));
}

static const PublicArray arrays[] = {
    {"indices", ARRAY_I32, "[vertices]",
     "The extreme points: counter-clockwise from the least in the plane, ascending in space."},
    {"vertices", ARRAY_F64, "[vertices, dimensions]", "Their coordinates."},
    {"faces", ARRAY_I32, "[triangles, 3]", "Outward triangles that index the vertices; none in the plane."},
    {"vertex_starts", ARRAY_I32, "[groups + 1]",
     "With group_by: where each group begins in indices and vertices."},
    {"face_starts", ARRAY_I32, "[groups + 1]",
     "With group_by: where each group begins in faces, which count its own vertices."},
    KEYS_ARRAY,
    {0},
};

static const Example examples[] = {
    {"A cloud in space",
     "{\"points\": {\"distribution\": \"normal\", \"count\": 100000, \"dimensions\": 3}}"},
    {"A million points in the plane", "{\"points\": {\"distribution\": \"normal\", \"count\": 1000000}}"},
    {"A few points",
     "{\"points\": [[0, 0], [4, -1], [7, 2], [6, 6], [2, 7], [-1, 4], [3, 3], [2, 1], [5, 4]]}"},
    {"Points on a sphere", "{\"points\": {\"distribution\": \"sphere\", \"count\": 500, \"dimensions\": 3}}"},
    {"A range for each animal", "{" ANIMAL_TRACKS "}"},
    {"Flocks in space", "{" FLOCKS_IN_SPACE "}"},
    {0},
};

const JobType hull_type = {
    .name = "hull",
    .description = "Finds the exact convex hull of points in the plane or in space.",
    .params = hull_params,
    .params_size = sizeof(PointParams),
    .formats = hull_formats,
    .arrays = arrays,
    .examples = examples,
    .trials = hull_trials,
    .writers_read_inputs = true,
    .settle = settle,
    .estimate = estimate,
    .load = load,
    .run = run,
    .summary = summary,
};

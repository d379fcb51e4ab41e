#include "engine/hull/hull.h"

#include "engine/hull/polygon.h"
#include "engine/hull/solid.h"

#define FIXED_MEMORY ((size_t)1 << 20) // the sieve's tables and the primitives' scratch

static MeasureSums measure(Context *context, const Points *vertices, const HullShape *shape) {
    bool is_solid = shape->affine_dimension == 3;
    HullMeasureArgs args = {.vertices = *vertices,
                            .order = is_solid ? shape->triangles : shape->ring,
                            .is_solid = is_solid,
                            .term_count = is_solid ? shape->triangle_count : shape->vertex_count};
    do {
        uint32_t groups = (args.term_count + MEASURE_GROUP - 1) / MEASURE_GROUP;
        args.out = CONTEXT_NEW(context, MeasureSums, groups);
        measure_sum(context, groups, &args);
        args.terms = args.out;
        args.term_count = groups;
    } while (args.term_count > 1);
    MeasureSums sum;
    context_download(context, &sum, args.out, sizeof sum);
    return sum;
}

static HullShape plane_shape(Context *context, const Points *points, HullMethod method) {
    HullShape shape = {0};
    shape.indices = hull_polygon(context, points, method, &shape.vertex_count);
    shape.affine_dimension = (int)MIN(shape.vertex_count, 3) - 1;
    shape.triangles = CONTEXT_NEW(context, uint32_t, 0);
    return shape;
}

void hull_find(Context *context, const PointSource *source, HullMethod method, Result *result) {
    context_progress(context, "points", 0);
    Points points = points_fetch(context, source);
    HullShape shape =
        points.dimensions == 2 ? plane_shape(context, &points, method) : hull_solid(context, &points, method);

    context_progress(context, "measures", 0.95);
    Points vertices = points_gather(context, &points, shape.indices, shape.vertex_count);
    MeasureSums sum = measure(context, &vertices, &shape);
    double measures[HULL_MEASURES];
    measures_of_sums(sum, points.dimensions, shape.affine_dimension, measures);
    int64_t counts[HULL_COUNTS] = {points.count, shape.affine_dimension};

    context_progress(context, "result", 0.98);
    result_take(result, context, "indices", ARRAY_I32, shape.vertex_count, 0, shape.indices);
    result_take(result, context, "vertices", ARRAY_F64, shape.vertex_count, (size_t)points.dimensions,
                (void *)vertices.coordinates);
    result_take(result, context, "faces", ARRAY_I32, shape.triangle_count, 3, shape.triangles);
    result_copy(result, context, "measures", ARRAY_F64, HULL_MEASURES, 0, measures);
    result_copy(result, context, "counts", ARRAY_I64, HULL_COUNTS, 0, counts);
}

// A solid has about seven faces made for each candidate, up to a first capacity. Beyond that its vertices
// decide, and their faces are held twice over while the array grows.
size_t hull_work_memory(const HullSize *size) {
    const size_t per_point = 8 * (size_t)size->dimensions + 5, per_candidate_in_plane = 44,
                 per_candidate_in_space = 90;
    const size_t faces_per_candidate = 336, most_first_candidates = 1200000, per_vertex = 600;
    size_t bytes =
        FIXED_MEMORY + size->points * per_point +
        size->candidates * (size->dimensions == 2 ? per_candidate_in_plane : per_candidate_in_space);
    if (size->is_solid)
        bytes +=
            MIN(size->candidates, most_first_candidates) * faces_per_candidate + size->vertices * per_vertex;
    return bytes;
}

size_t hull_result_memory(const HullSize *size) {
    const size_t per_vertex_in_plane = 20, per_vertex_in_space = 52;
    return size->vertices * (size->dimensions == 2 ? per_vertex_in_plane : per_vertex_in_space);
}

Points hull_vertices(const Result *result) {
    const Array *vertices = result_find(result, "vertices");
    return (Points){vertices->data, (uint32_t)vertices->rows, (int)vertices->columns};
}

size_t hull_count(const Result *result) {
    return MAX(result_rows(result, "vertex_starts"), 2) - 1;
}

Hull hull_of_group(const Result *result, size_t group) {
    const int64_t *counts = result_data(result, "counts");
    Hull hull = {hull_vertices(result),
                 result_data(result, "indices"),
                 result_data(result, "faces"),
                 (uint32_t)result_rows(result, "faces"),
                 (int)counts[HULL_AFFINE_DIMENSION],
                 result_data(result, "measures")};
    const uint32_t *vertex_starts = result_data(result, "vertex_starts");
    if (!vertex_starts)
        return hull;
    const uint32_t *face_starts = result_data(result, "face_starts");
    hull.vertices.coordinates += (size_t)vertex_starts[group] * (size_t)hull.vertices.dimensions;
    hull.vertices.count = vertex_starts[group + 1] - vertex_starts[group];
    hull.indices += vertex_starts[group];
    hull.faces += 3 * (size_t)face_starts[group];
    hull.face_count = face_starts[group + 1] - face_starts[group];
    hull.affine_dimension = ((const int32_t *)result_data(result, "affine_dimensions"))[group];
    hull.measures += HULL_MEASURES * group;
    return hull;
}

#include "engine/hull/hull.h"

#include "engine/hull/polygon.h"
#include "engine/hull/solid.h"
#include "kernels/hull/measures.h"

#define FIXED_MEMORY ((size_t)4 << 20) // the sieve's tables and the primitives' scratch

static Measures measure(Context *context, const Points *vertices, const HullShape *shape) {
    bool is_solid = shape->affine_dimension == 3;
    MeasureArgs args = {.vertices = *vertices,
                        .order = is_solid ? shape->triangles : shape->ring,
                        .is_solid = is_solid,
                        .term_count = is_solid ? shape->triangle_count : shape->vertex_count};
    do {
        uint32_t groups = (args.term_count + MEASURE_GROUP - 1) / MEASURE_GROUP;
        args.out = CONTEXT_NEW(context, Measures, groups);
        measure_sum(context, groups, &args);
        args.terms = args.out;
        args.term_count = groups;
    } while (args.term_count > 1);
    Measures sum;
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
    HullShape shape = (points.dimensions == 2 ? plane_shape : hull_solid)(context, &points, method);

    context_progress(context, "measures", 0.95);
    Points vertices = points_gather(context, &points, shape.indices, shape.vertex_count);
    Measures sum = measure(context, &vertices, &shape);
    double measures[HULL_MEASURES] = {sum.area, sum.extent, points.dimensions == 2 ? NAN : 0};
    if (shape.affine_dimension == 3) {
        measures[HULL_PERIMETER] = NAN;
        measures[HULL_VOLUME] = sum.extent / 0.75;
    }
    int64_t counts[HULL_COUNTS] = {points.count, shape.affine_dimension};

    context_progress(context, "result", 0.98);
    result_take(result, context, "indices", ARRAY_I32, shape.vertex_count, 0, shape.indices);
    result_take(result, context, "vertices", ARRAY_F64, shape.vertex_count, (size_t)points.dimensions,
                (void *)vertices.coordinates);
    result_take(result, context, "faces", ARRAY_I32, shape.triangle_count, 3, shape.triangles);
    result_copy(result, context, "measures", ARRAY_F64, HULL_MEASURES, 0, measures);
    result_copy(result, context, "counts", ARRAY_I64, HULL_COUNTS, 0, counts);
}

// Each point may be drawn, scaled, kept by the sieve and sorted. In space each vertex costs about seven
// faces, which are held twice over while their array grows.
size_t hull_work_memory(size_t points, int dimensions, size_t vertices) {
    return FIXED_MEMORY + (dimensions == 2 ? 80 * points + 24 * vertices : 140 * points + 900 * vertices);
}

size_t hull_result_memory(int dimensions, size_t vertices) {
    return FIXED_MEMORY + vertices * (dimensions == 2 ? 20 : 52);
}

Points hull_vertices(const Result *result) {
    const Array *vertices = result_find(result, "vertices");
    return (Points){vertices->data, (uint32_t)vertices->rows, (int)vertices->columns};
}

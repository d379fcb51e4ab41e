#include "engine/hull/groups.h"

#include "engine/hull/on_earth.h"
#include "engine/hull/solids.h"

static GroupHulls wrap_groups(Context *context, const GroupedPoints *grouped, const GroupHullPlan *plan) {
    if (grouped->points.dimensions == 3)
        return hull_solids(context, grouped, plan->method);
    HullRings rings = plan->is_geodesic
                          ? hull_polygons_on_earth(context, grouped, plan->method)
                          : hull_polygons(context, &grouped->points, &grouped->groups, plan->method);
    return (GroupHulls){.count = plan->groups.count,
                        .vertex_count = rings.count,
                        .indices = rings.points,
                        .vertex_starts = rings.starts,
                        .triangle_starts =
                            CONTEXT_NEW_ZEROED(context, uint32_t, (size_t)plan->groups.count + 1),
                        .triangles = CONTEXT_NEW(context, uint32_t, 0)};
}

static void measure(Context *context, GroupMeasureArgs *args, uint32_t largest_group) {
    size_t terms = 2 * (size_t)args->hulls.vertex_count, most_terms = MIN(terms, 2 * (size_t)largest_group);
    args->measures = CONTEXT_NEW(context, double, HULL_MEASURES *(size_t)args->hulls.count);
    args->affine_dimensions = CONTEXT_NEW(context, int32_t, args->hulls.count);
    args->terms = CONTEXT_NEW(context, MeasureSums, terms);
    group_measure_terms(context, terms, args);
    for (args->stride = 1; args->stride < most_terms; args->stride *= MEASURE_GROUP)
        group_measure_sum(context, terms, args);
    group_measure_finish(context, args->hulls.count, args);
    context_free(context, args->terms);
}

static void store(Context *context, const GroupMeasureArgs *args, uint32_t point_count, Result *result) {
    const GroupHulls *hulls = &args->hulls;
    size_t starts = (size_t)hulls->count + 1;
    result_take(result, context, "indices", ARRAY_I32, hulls->vertex_count, 0, hulls->indices);
    result_take(result, context, "vertices", ARRAY_F64, hulls->vertex_count,
                (size_t)args->vertices.dimensions, (void *)args->vertices.coordinates);
    result_take(result, context, "faces", ARRAY_I32, hulls->triangle_count, 3, hulls->triangles);
    result_take(result, context, "measures", ARRAY_F64, hulls->count, HULL_MEASURES, args->measures);
    result_take(result, context, "vertex_starts", ARRAY_I32, starts, 0, hulls->vertex_starts);
    result_take(result, context, "face_starts", ARRAY_I32, starts, 0, hulls->triangle_starts);
    result_take(result, context, "affine_dimensions", ARRAY_I32, hulls->count, 0, args->affine_dimensions);
    const int32_t *dimensions = result_data(result, "affine_dimensions");
    int64_t counts[HULL_COUNTS] = {point_count, 0};
    for (uint32_t group = 0; dimensions && group < hulls->count; group++)
        counts[HULL_AFFINE_DIMENSION] = MAX(counts[HULL_AFFINE_DIMENSION], dimensions[group]);
    result_copy(result, context, "counts", ARRAY_I64, HULL_COUNTS, 0, counts);
}

void hull_find_groups(Context *context, const PointSource *source, const GroupHullPlan *plan,
                      Result *result) {
    context_progress(context, "points", 0);
    Points points = points_fetch(context, source);
    PointGroups groups = groups_import(context, &plan->groups, points.count);
    GroupedPoints grouped = groups_gather(context, &points, &groups);

    context_progress(context, "hull", 0.2);
    GroupMeasureArgs args = {wrap_groups(context, &grouped, plan), .is_geodesic = plan->is_geodesic};

    context_progress(context, "measures", 0.95);
    uint32_t *indices = args.hulls.indices;
    args.vertices = points_gather(context, &grouped.points, indices, args.hulls.vertex_count);
    points_look_up(context, args.hulls.vertex_count, &(LookUpArgs){grouped.members, indices, indices});
    measure(context, &args, groups.largest);

    context_progress(context, "result", 0.98);
    store(context, &args, points.count, result);
}

size_t hull_groups_memory(size_t points, bool is_geodesic) {
    const size_t per_point = 48, per_point_on_earth = 40;
    return points * (per_point + (is_geodesic ? per_point_on_earth : 0));
}

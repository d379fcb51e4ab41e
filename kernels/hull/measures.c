// Each term is a triangle or a tetrahedron that reaches to the first vertex. None is negative, so no
// precision is lost to cancellation.
#include "kernels/hull/measures.h"

#include "kernels/points/geodesic.h"

KERNEL_FN double area_along(Point3 a, Point3 b, Point3 c, int axis) {
    return triangle_area(point3_shadow(a, axis), point3_shadow(b, axis), point3_shadow(c, axis));
}

KERNEL_FN double area_in_space(Point3 a, Point3 b, Point3 c) {
    Point3 shadows = {area_along(a, b, c, 0), area_along(a, b, c, 1), area_along(a, b, c, 2)};
    return point3_length(shadows);
}

KERNEL_FN MeasureSums edge_term(const HullMeasureArgs *a, uint32_t edge) {
    uint32_t next = edge + 1 == a->vertices.count ? 0 : edge + 1;
    Point3 hub = point_at(&a->vertices, 0), from = point_at(&a->vertices, a->order ? a->order[edge] : edge);
    Point3 to = point_at(&a->vertices, a->order ? a->order[next] : next);
    MeasureSums term = {a->order ? area_in_space(hub, from, to) : fabs(area_along(hub, from, to, 2)),
                        point3_length(point3_minus(to, from)), 0};
    return term;
}

KERNEL_FN MeasureSums triangle_term(const HullMeasureArgs *a, uint32_t triangle) {
    const uint32_t *corners = a->order + 3 * (size_t)triangle;
    Point3 u = point_at(&a->vertices, corners[0]), v = point_at(&a->vertices, corners[1]);
    Point3 w = point_at(&a->vertices, corners[2]);
    MeasureSums term = {area_in_space(u, v, w), 0,
                        fabs(tetrahedron_share(u, v, w, point_at(&a->vertices, 0)))};
    return term;
}

// The sums have the signed area, and in place of the volume the degrees of longitude that are passed.
KERNEL_FN MeasureSums geodesic_term(const HullMeasureArgs *a, uint32_t edge) {
    uint32_t next = edge + 1 == a->vertices.count ? 0 : edge + 1;
    GeodesicEdge line = geodesic_edge(point_at(&a->vertices, edge), point_at(&a->vertices, next));
    MeasureSums term = {line.area, line.length, line.degrees};
    return term;
}

KERNEL_FN void add_term(MeasureSums *sum, MeasureSums term) {
    sum->area += term.area;
    sum->perimeter += term.perimeter;
    sum->volume_share += term.volume_share;
}

KERNEL_WITH_GRAIN(measure_sum, HullMeasureArgs, KERNEL_GRAIN / MEASURE_GROUP) {
    // A solid's vertices are in the input's order, and so anywhere in memory.
    if (a->is_solid && !a->terms)
        for (size_t at = 3 * (size_t)i * MEASURE_GROUP;
             at < 3 * (size_t)MIN((i + 1) * MEASURE_GROUP, a->term_count); at++)
            kernel_prefetch(a->vertices.coordinates + 3 * (size_t)a->order[at]);
    MeasureSums sum = {0, 0, 0};
    for (uint32_t at = i * MEASURE_GROUP; at < MIN((i + 1) * MEASURE_GROUP, a->term_count); at++)
        add_term(&sum, a->terms ? a->terms[at] : a->is_solid ? triangle_term(a, at) : edge_term(a, at));
    a->out[i] = sum;
}

KERNEL_FN HullMeasureArgs group_to_measure(const GroupMeasureArgs *a, uint32_t group) {
    uint32_t first = a->hulls.vertex_starts[group], count = a->hulls.vertex_starts[group + 1] - first;
    int dimensions = a->vertices.dimensions;
    HullMeasureArgs hull = {{a->vertices.coordinates + (size_t)first * (size_t)dimensions, count, dimensions},
                            a->hulls.rings ? a->hulls.rings + first : NULL,
                            false,
                            NULL,
                            count,
                            NULL};
    if (a->hulls.is_solid && a->hulls.is_solid[group]) {
        hull.is_solid = true;
        hull.order = a->hulls.triangles + 3 * (size_t)a->hulls.triangle_starts[group];
        hull.term_count = 2 * count - 4;
    }
    return hull;
}

// The terms of a group begin at twice its first vertex.
KERNEL_WITH_GRAIN(group_measure_terms, GroupMeasureArgs, KERNEL_GRAIN / MEASURE_GROUP) {
    uint32_t group = stretch_of(a->hulls.vertex_starts, a->hulls.count, i / 2);
    uint32_t at = i - 2 * a->hulls.vertex_starts[group];
    HullMeasureArgs hull = group_to_measure(a, group);
    if (at < hull.term_count)
        a->terms[i] = a->is_geodesic  ? geodesic_term(&hull, at)
                      : hull.is_solid ? triangle_term(&hull, at)
                                      : edge_term(&hull, at);
}

// They are summed in the same order as by measure_sum, so a group has the measures that it would have alone.
KERNEL(group_measure_sum, GroupMeasureArgs) {
    uint32_t group = stretch_of(a->hulls.vertex_starts, a->hulls.count, i / 2);
    uint32_t first = 2 * a->hulls.vertex_starts[group], count = group_to_measure(a, group).term_count;
    if ((i - first) % (a->stride * MEASURE_GROUP) != 0)
        return;
    MeasureSums sum = {0, 0, 0};
    for (uint32_t at = i; at < MIN(i + a->stride * MEASURE_GROUP, first + count); at += a->stride)
        add_term(&sum, a->terms[at]);
    a->terms[i] = sum;
}

KERNEL(group_measure_finish, GroupMeasureArgs) {
    HullMeasureArgs hull = group_to_measure(a, i);
    MeasureSums sum = a->terms[2 * (size_t)a->hulls.vertex_starts[i]];
    int dimension = hull.is_solid ? 3 : (int)MIN(hull.vertices.count, 3) - 1;
    if (a->is_geodesic)
        sum.area = dimension == 2 ? geodesic_polygon_area(sum.area, sum.volume_share) : 0;
    a->affine_dimensions[i] = dimension;
    measures_of_sums(sum, a->vertices.dimensions, dimension, a->measures + HULL_MEASURES * (size_t)i);
}

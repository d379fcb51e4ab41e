// Each term is a triangle or a tetrahedron that reaches to the first vertex. None is negative, so no
// precision is lost to cancellation.
#include "kernels/hull/measures.h"

KERNEL_FN double area_along(Point3 a, Point3 b, Point3 c, int axis) {
    return triangle_area(point3_along(a, axis), point3_along(b, axis), point3_along(c, axis));
}

KERNEL_FN double area_in_space(Point3 a, Point3 b, Point3 c) {
    Point3 shadows = {area_along(a, b, c, 0), area_along(a, b, c, 1), area_along(a, b, c, 2)};
    return point3_length(shadows);
}

KERNEL_FN MeasureSums edge_term(const MeasureArgs *a, uint32_t edge) {
    uint32_t next = edge + 1 == a->vertices.count ? 0 : edge + 1;
    Point3 hub = point_at(&a->vertices, 0), from = point_at(&a->vertices, a->order ? a->order[edge] : edge);
    Point3 to = point_at(&a->vertices, a->order ? a->order[next] : next);
    MeasureSums term = {a->order ? area_in_space(hub, from, to) : fabs(area_along(hub, from, to, 2)),
                        point3_length(point3_minus(to, from)), 0};
    return term;
}

KERNEL_FN MeasureSums triangle_term(const MeasureArgs *a, uint32_t triangle) {
    const uint32_t *corners = a->order + 3 * (size_t)triangle;
    Point3 u = point_at(&a->vertices, corners[0]), v = point_at(&a->vertices, corners[1]);
    Point3 w = point_at(&a->vertices, corners[2]);
    MeasureSums term = {area_in_space(u, v, w), 0,
                        fabs(tetrahedron_share(u, v, w, point_at(&a->vertices, 0)))};
    return term;
}

KERNEL_WITH_GRAIN(measure_sum, MeasureArgs, KERNEL_GRAIN / MEASURE_GROUP) {
    MeasureSums sum = {0, 0, 0};
    for (uint32_t at = i * MEASURE_GROUP; at < MIN((i + 1) * MEASURE_GROUP, a->term_count); at++) {
        MeasureSums term = a->terms ? a->terms[at] : a->is_solid ? triangle_term(a, at) : edge_term(a, at);
        sum.area += term.area;
        sum.perimeter += term.perimeter;
        sum.volume_share += term.volume_share;
    }
    a->out[i] = sum;
}

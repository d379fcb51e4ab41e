// The terms fan out from the first vertex. None is negative, so their sum does not cancel.
#include "kernels/hull/measures.h"

KERNEL_FN double area_along(Point3 a, Point3 b, Point3 c, int axis) {
    return triangle_area(point3_along(a, axis), point3_along(b, axis), point3_along(c, axis));
}

KERNEL_FN double area_in_space(Point3 a, Point3 b, Point3 c) {
    Point3 shadows = {area_along(a, b, c, 0), area_along(a, b, c, 1), area_along(a, b, c, 2)};
    return point3_length(shadows);
}

KERNEL(measure_edges, MeasureArgs) {
    uint32_t next = i + 1 == a->vertices.count ? 0 : i + 1;
    Point3 hub = point_at(&a->vertices, 0), from = point_at(&a->vertices, a->order ? a->order[i] : i);
    Point3 to = point_at(&a->vertices, a->order ? a->order[next] : next);
    a->out[i].area = a->order ? area_in_space(hub, from, to) : fabs(area_along(hub, from, to, 2));
    a->out[i].extent = point3_length(point3_minus(to, from));
}

KERNEL(measure_triangles, MeasureArgs) {
    const uint32_t *corners = a->order + 3 * (size_t)i;
    Point3 u = point_at(&a->vertices, corners[0]), v = point_at(&a->vertices, corners[1]);
    Point3 w = point_at(&a->vertices, corners[2]);
    a->out[i].area = area_in_space(u, v, w);
    a->out[i].extent = fabs(tetrahedron_share(u, v, w, point_at(&a->vertices, 0)));
}

KERNEL(measure_sum, MeasureArgs) {
    Measures sum = {0, 0};
    for (uint32_t term = i * MEASURE_GROUP; term < MIN((i + 1) * MEASURE_GROUP, a->term_count); term++) {
        sum.area += a->terms[term].area;
        sum.extent += a->terms[term].extent;
    }
    a->out[i] = sum;
}

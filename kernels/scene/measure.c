#include "kernels/scene/measure.h"

KERNEL_HEAVY(scene_measure_points, MeasureArgs) {
    Box3 box = box3_empty();
    for (size_t at = (size_t)i * MEASURE_RUN, end = MIN(at + MEASURE_RUN, a->count); at < end; at++)
        box = box3_with(box, axes_measure(&a->axes, a->points[at]));
    measure_widen(a->codes, box);
}

KERNEL(scene_place_vertices, PlaceArgs) {
    a->placed[i] = instance_place(&a->instances[i / a->vertex_count], a->positions[i % a->vertex_count]);
}

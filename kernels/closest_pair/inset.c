#include "kernels/closest_pair/inset.h"

#define SHOWN_SHARE 0.95 // of the inset's radius, so that no dot crosses its rim

KERNEL(inset_count_hidden, HiddenPointArgs) {
    Point2 place = camera_place(&a->camera, point_at(&a->points, i * a->stride));
    for (int corner = 0; corner < INSET_PLACES; corner++)
        if (plot_gap(a->places[corner].centre, place) < a->places[corner].radius)
            atomic_take_u32(a->hidden + corner, 1);
}

// In space, a point that is far behind the pair or before it is left out.
KERNEL(inset_find_shown, InsetPointArgs) {
    Point3 point = point_at(&a->points, i), offset = camera_offset(&a->lens, point);
    a->is_shown[i] = fabs(offset.x) + fabs(offset.y) + fabs(offset.z) < 3 * INSET_REACH &&
                     plot_gap(camera_place(&a->lens, point), a->inset.centre) < a->inset.radius * SHOWN_SHARE;
}

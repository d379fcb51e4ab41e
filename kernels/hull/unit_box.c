#include "kernels/hull/unit_box.h"

KERNEL(hull_fit_unit_box, UnitBoxArgs) {
    a->positions[i] = unit_box_vertex(&a->box, &a->points, i);
}

#include "kernels/points/unit_box.h"

KERNEL(unit_box_place_points, UnitBoxArgs) {
    a->positions[i] = unit_box_vertex(&a->box, &a->points, i);
}

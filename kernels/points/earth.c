#include "kernels/points/earth.h"

KERNEL(earth_place_points, EarthArgs) {
    point_store(a->out, 3, i, earth_place(point_at(&a->points, i)));
}

KERNEL(earth_map_points, EarthArgs) {
    point_store(a->out, 2, i, earth_on_map(a->centre, point_at(&a->points, i)));
}

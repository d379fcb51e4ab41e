#include "kernels/road/tip_sort.h"

#include "kernels/road/edge_grid.h"

KERNEL(road_key_tips, TipSortArgs) {
    const int32_t parts = 1 << TIP_KEY_BITS;
    Spot at = a->tips[i].at;
    a->keys[i] =
        (uint64_t)grid_line(at.y, a->scale, parts) * parts + (uint64_t)grid_line(at.x, a->scale, parts);
    a->order[i] = i;
}

KERNEL(road_move_tips, TipSortArgs) {
    a->sorted[i] = a->tips[a->order[i]];
}

// How the land lies at a point, which decides where people settle and where woods are left.
#pragma once

#include "kernels/road/ground.h"

// How far a point is above the ground `reach` metres about it, as a share of that ground's range of heights:
// near -1 at the bottom of a valley, 0 on an even slope or a flat, and near 1 on a ridge.
KERNEL_FN float land_prominence(const Ground *ground, Vec point, float reach) {
    const Raster *map = &ground->maps[MAP_ELEVATION];
    const float least_grade = 0.01F; // ground that is flatter has no valleys to speak of
    if (!map->pixels)
        return 0;
    const float *heights = (const float *)map->pixels;
    float own = heights[raster_index(map, point)], sum = 0, spread = 4 * least_grade * reach;
    Vec arm = vec(reach, 0);
    for (int side = 0; side < 4; side++, arm = vec_left(arm)) {
        float drop = own - heights[raster_index(map, vec_add(point, arm))];
        sum += drop;
        spread += fabsf(drop);
    }
    return sum / spread;
}

KERNEL_FN float land_grade(const Ground *ground, Vec point) {
    return vec_length(ground_slope(ground, point));
}

// The mean over a few blocks, so that a town goes round a hill but not round each bank.
KERNEL_FN float land_broad_grade(const Ground *ground, Vec point) {
    Vec arm = vec(90, 90); // metres
    float sum = 0;
    for (int side = 0; side < 4; side++, arm = vec_left(arm))
        sum += land_grade(ground, vec_add(point, arm));
    return sum / 4;
}

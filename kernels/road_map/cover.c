#include "kernels/road_map/cover.h"

#include "kernels/blocks/land_use.h"

// Values run from -1 to 1, and keep this far from 0. So an outline keeps clear of the samples, and two that
// pass the same one do not touch when they are rounded.
#define LEAST_DEPTH 0.05F

KERNEL_FN float depth_in(const Ground *ground, Cover cover, Vec point) {
    if (cover == COVER_FIELDS)
        return 1;
    MapKind kind = cover == COVER_WATER ? MAP_WATER : cover == COVER_WOODS ? MAP_BLOCKADES : MAP_POPULATION;
    float level = cover == COVER_TOWN ? UINT8_MAX * BUILT_UP_DENSITY : GROUND_SOLID - 0.5F;
    float depth = raster_smooth(&ground->maps[kind], point, false) / level - 1;
    return depth > 0 ? CLAMP(depth, LEAST_DEPTH, 1.0F) : MIN(depth, -LEAST_DEPTH);
}

KERNEL(cover_sample, CoverArgs) {
    Vec point = sample_point(&a->field, i);
    float depth = depth_in(&a->ground, a->cover, point);
    for (int above = COVER_WATER; above < (int)a->cover; above++) {
        float outside = -depth_in(&a->ground, (Cover)above, point);
        depth = MIN(depth, outside);
    }
    a->values[i] = depth;
}

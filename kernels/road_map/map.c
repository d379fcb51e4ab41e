#include "kernels/road_map/map.h"

#define MOST_HEIGHT 1e8F      // metres; a greater one is held to this, so that it can be a whole number
#define MOST_RIVER_SAMPLES 12 // along a side
#define MOST_TESTED_CORNERS 256

// The mean over the ground between a sample and its neighbours, leaning to the wet.
KERNEL_FN float wetness_around(const Raster *water, Vec point, const SampleGrid *field) {
    double x = point.x * water->columns_per_metre, y = water->height - point.y * water->rows_per_metre;
    double across = 0.6 * field->step_x * water->columns_per_metre,
           down = 0.6 * field->step_y * water->rows_per_metre;
    int32_t west = raster_clamp(x - across, water->width), east = raster_clamp(x + across, water->width);
    int32_t top = raster_clamp(y - down, water->height), bottom = raster_clamp(y + down, water->height);
    int32_t stride = MAX(east - west, bottom - top) / MOST_RIVER_SAMPLES + 1, sum = 0, count = 0;
    for (int32_t row = top; row <= bottom; row += stride)
        for (int32_t column = west; column <= east; column += stride, count++)
            sum += ((const uint8_t *)water->pixels)[row * water->width + column];
    return UINT8_MAX * sqrtf(sqrtf((float)sum / (float)(count * UINT8_MAX)));
}

KERNEL(map_sample, MapSampleArgs) {
    const SampleGrid *field = &a->field;
    Vec point = sample_point(field, i);
    a->values[i] =
        a->keeps_rivers ? wetness_around(&a->map, point, field) : raster_smooth(&a->map, point, a->is_float);
}

KERNEL_WITH_GRAIN(map_find_range, MapRangeArgs, KERNEL_GRAIN / MAP_RANGE_RUN) {
    uint32_t count = (uint32_t)(a->field.columns * a->field.rows);
    float low = MOST_HEIGHT, high = -MOST_HEIGHT;
    for (uint32_t sample = i * MAP_RANGE_RUN; sample < MIN(count, (i + 1) * MAP_RANGE_RUN); sample++) {
        low = MIN(a->field.values[sample], low);
        high = MAX(a->field.values[sample], high);
    }
    atomic_min_i32(a->range, math_floor(MAX(low * a->scale, -MOST_HEIGHT)));
    atomic_max_i32(a->range + 1, -math_floor(-MIN(high * a->scale, MOST_HEIGHT)));
}

KERNEL_FN uint8_t sides_beyond(const MapBounds *bounds, const double *point) {
    return (uint8_t)((point[0] < bounds->west) | (point[0] > bounds->east) << 1 |
                     (point[1] < bounds->south) << 2 | (point[1] > bounds->north) << 3);
}

KERNEL(map_find_node_sides, NodeSideArgs) {
    a->sides[i] = sides_beyond(&a->bounds, a->positions + 3 * (size_t)i);
}

KERNEL(map_tag_roads, RoadTagArgs) {
    a->tags[i] = map_road_tag(&a->city, i);
}

// A shape with very many corners is left to the rasteriser, which shares it among threads.
KERNEL(map_tag_hidden, HiddenShapeArgs) {
    uint32_t begin = shape_first_corner(&a->shapes, i), end = shape_first_corner(&a->shapes, i + 1);
    uint8_t beyond = end - begin <= MOST_TESTED_CORNERS ? UINT8_MAX : 0;
    for (uint32_t corner = begin; corner < end && beyond; corner++)
        beyond &= a->node_sides ? a->node_sides[a->shapes.corner_points[corner]]
                                : sides_beyond(&a->bounds, shape_corner(&a->shapes, corner));
    a->tags[i] = (a->shapes.tags ? a->shapes.tags[i] : 0) | (beyond ? MAP_TAG_HIDDEN : 0);
}

KERNEL(map_find_shown_roads, ShownRoadArgs) {
    a->is_shown[i] = shape_is_chosen(&a->roads, i);
}

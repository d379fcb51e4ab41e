#include "kernels/street_model/samples.h"

KERNEL_FN uint32_t height_value(const ChannelArgs *a, float height) {
    uint32_t bits;
    memcpy(&bits, &height, sizeof bits);
    double span = a->range[1] - a->range[0], share = span > 0 ? (height - a->range[0]) / span : 0;
    return a->is_float ? bits : (uint32_t)math_round(CLAMP(share, 0.0, 1.0) * UINT16_MAX);
}

KERNEL_WITH_GRAIN(street_sample_ground, ChannelArgs, 1024) {
    const SampleSheet *sheet = &a->sheet;
    const StreetWorld *world = &a->world;
    double x = sample_place((int)i % sheet->width, sheet->width, sheet->sides[0]);
    double y = sample_place(sheet->height - 1 - (int)i / sheet->width, sheet->height, sheet->sides[1]);
    if (a->channel == CHANNEL_ROADS) {
        sheet->values[i] = world_road_gap(world, x, y) <= 0 ? MASK_SET : 0;
        return;
    }
    GroundSample sample = ground_graded(&world->city.ground, &world->grid, world->arms, x, y);
    sheet->values[i] = a->channel == CHANNEL_HEIGHT   ? height_value(a, sample.height)
                       : sample.water > sample.height ? MASK_SET
                                                      : 0;
}

// A footprint is convex and counter-clockwise.
KERNEL_FN bool footprint_holds(const double *corners, uint32_t count, double x, double y) {
    for (size_t at = 0, before = count - 1; at < count; before = at++) {
        const double *from = corners + 2 * before, *to = corners + 2 * at;
        if ((to[0] - from[0]) * (y - from[1]) < (to[1] - from[1]) * (x - from[0]))
            return false;
    }
    return true;
}

KERNEL_HEAVY(street_sample_buildings, ChannelArgs) {
    const SampleSheet *sheet = &a->sheet;
    uint32_t count;
    const double *corners = polygon_corners(&a->world.city.buildings, i, &count);
    Extent box = extent_around(corners[0], corners[1]);
    for (size_t at = 1; at < count; at++)
        box = extent_with(box, corners[2 * at], corners[2 * at + 1]);
    int west = sample_from(box.low[0], sheet->width, sheet->sides[0]);
    int east = sample_from(box.high[0], sheet->width, sheet->sides[0]);
    int north = sample_from(box.high[1], sheet->height, sheet->sides[1]);
    for (int row = sample_from(box.low[1], sheet->height, sheet->sides[1]); row < north; row++)
        for (int column = west; column < east; column++)
            if (footprint_holds(corners, count, sample_place(column, sheet->width, sheet->sides[0]),
                                sample_place(row, sheet->height, sheet->sides[1])))
                atomic_or_u32(&sheet->values[(sheet->height - 1 - row) * sheet->width + column], MASK_SET);
}

KERNEL(street_find_footings, FootingArgs) {
    double x = a->points[i][0], y = a->points[i][1];
    a->heights[i] = world_holds(&a->world, x, y) ? world_footing(&a->world, x, y) : 0;
}

#include "kernels/land/clearings.h"

#include "kernels/land/ramp.h"

// Metres, at a scale of 1.
#define CLEARING_RADIUS 110.0F
#define STRIP_HALF_WIDTH 52.0F
#define STRIP_STEP 130.0F // the longest straight piece
#define STRIP_BEND 600.0F // from one of its bends to the next
#define STRIP_SWING 130.0F

KERNEL(land_tile_places, ClearingArgs) {
    atomic_min_u32(&a->tile_firsts[raster_index(&a->tiles, spot_metres(a->places[i].at))], i);
}

// Of the places in the tiles within `reach` of its own that are nearer to the first, the nearest to it.
KERNEL_FN uint32_t neighbour_within(const ClearingArgs *a, Spot own, int32_t reach) {
    int32_t tile = (int32_t)raster_index(&a->tiles, spot_metres(own));
    int32_t column = tile % a->tiles.width, row = tile / a->tiles.width;
    double to_first = spot_distance(own, a->places[0].at), least = 0;
    uint32_t nearest = ROAD_NONE;
    for (int32_t y = MAX(row - reach, 0); y <= MIN(row + reach, a->tiles.height - 1); y++)
        for (int32_t x = MAX(column - reach, 0); x <= MIN(column + reach, a->tiles.width - 1); x++) {
            uint32_t other = a->tile_firsts[y * a->tiles.width + x];
            if (other == ROAD_NONE ||
                (other > 0 && spot_distance(a->places[other].at, a->places[0].at) >= to_first))
                continue;
            double distance = spot_distance(own, a->places[other].at);
            if (nearest == ROAD_NONE || distance < least) {
                nearest = other;
                least = distance;
            }
        }
    return nearest;
}

// The search ends, since the first place is the first of its tile and will always do.
KERNEL_HEAVY(land_find_neighbours, ClearingArgs) {
    uint32_t neighbour = ROAD_NONE;
    for (int32_t reach = 1; neighbour == ROAD_NONE; reach *= 2)
        neighbour = neighbour_within(a, a->places[i].at, reach);
    a->neighbours[i] = neighbour;
}

// A strip winds, except at its ends.
KERNEL_FN Vec strip_point(const Landscape *land, Vec from, Vec to, float share) {
    Vec span = vec_sub(to, from), point = vec_step(from, span, share);
    float bend = STRIP_BEND * land->scale, to_end = MIN(share, 1 - share) * vec_length(span);
    float swing = STRIP_SWING * land->scale * MIN(2 * to_end / bend, 1.0F);
    return vec_step(point, vec_left(vec_unit(span, vec(0, 0))),
                    swing * land_noise(land->seed, NOISE_STRIP_BENDS, point, bend, 1));
}

KERNEL_HEAVY(land_clear_strips, ClearingArgs) {
    const Landscape *land = &a->landscape;
    const float unevenness = 0.45F; // of a strip's width
    uint32_t place = i / STRIP_PARTS, part = i % STRIP_PARTS;
    Vec from = spot_metres(a->places[place].at), to = spot_metres(a->places[a->neighbours[place]].at);
    float least = a->margin + ramp_width(&a->woods) / RAMP_PIXELS; // which leaves a road room between pixels
    if (part == 0)
        ramp_paint_line(&a->woods, a->pixels, from, from, MAX(CLEARING_RADIUS * land->scale, 2 * least),
                        RAMP_ERASE);
    uint32_t steps = (uint32_t)(vec_length(vec_sub(to, from)) / (STRIP_PARTS * STRIP_STEP * land->scale)) + 1;
    for (uint32_t step = part * steps; step < (part + 1) * steps; step++) {
        Vec start = strip_point(land, from, to, (float)step / (float)(STRIP_PARTS * steps));
        Vec end = strip_point(land, from, to, (float)(step + 1) / (float)(STRIP_PARTS * steps));
        float mood = land_noise(land->seed, NOISE_STRIP_WIDTHS, start, STRIP_BEND * land->scale, 1);
        float half_width = STRIP_HALF_WIDTH * land->scale * (1 + unevenness * mood);
        ramp_paint_line(&a->woods, a->pixels, start, end, MAX(half_width, least), RAMP_ERASE);
    }
}

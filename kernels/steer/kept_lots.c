#include "kernels/steer/kept_lots.h"

#include "kernels/math/random.h"

#define FRONT_REACH 14.0F // metres from a lot to the middle of the widest road that it can front
#define LOT_SIGHT 60.0F   // metres round a lot in which roads are looked for

// A shape's hash is a sum, since a ring may start at any of its corners.
KERNEL_HEAVY(kept_key_blocks, KeptLotArgs) {
    const City *city = &a->earlier;
    uint64_t key = 0;
    for (uint32_t corner = city->ring_starts[city->block_starts[i]];
         corner < city->ring_starts[city->block_starts[i + 1]]; corner++)
        key += random_mix(spot_key(spot_of(city->positions + 3 * (size_t)city->ring_nodes[corner])));
    a->keys[i] = key;
    a->order[i] = i;
}

KERNEL_HEAVY(kept_copy_uses, KeptLotArgs) {
    const Faces *faces = &a->faces;
    uint64_t key = 0;
    for (uint32_t corner = faces->ring_starts[faces->starts[i]];
         corner < faces->ring_starts[faces->starts[i + 1]]; corner++)
        key += random_mix(spot_key(a->graph.nodes[faces->ring_nodes[corner]].at));
    uint32_t low = 0, high = (uint32_t)a->earlier.block_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (a->keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < a->earlier.block_count && a->keys[low] == key)
        a->block_uses[i] = a->earlier.block_uses[a->order[low]];
}

typedef struct {
    const double *corners;
    uint32_t count;
    Spot middle;
    float radius; // that holds it
} Lot;

KERNEL_FN Spot lot_corner(const Lot *lot, uint32_t index) {
    return spot_of(lot->corners + 2 * (size_t)(index % lot->count));
}

KERNEL_FN Lot lot_at(const City *city, uint32_t index) {
    Lot lot;
    lot.corners = polygon_corners(&city->lots, index, &lot.count);
    int64_t x = 0, y = 0;
    for (uint32_t corner = 0; corner < lot.count; corner++) {
        x += lot_corner(&lot, corner).x;
        y += lot_corner(&lot, corner).y;
    }
    uint32_t count = MAX(lot.count, 1U);
    lot.middle = spot((int32_t)(x / count), (int32_t)(y / count));
    lot.radius = 0;
    for (uint32_t corner = 0; corner < lot.count; corner++)
        lot.radius = MAX(lot.radius, (float)spot_distance(lot.middle, lot_corner(&lot, corner)));
    return lot;
}

// How far a place lies outside the furthest of a lot's sides, in metres. It is negative inside.
KERNEL_FN float lot_beyond(const Lot *lot, Spot place) {
    float beyond = -INFINITY;
    for (uint32_t corner = 0; corner < lot->count; corner++) {
        Spot from = lot_corner(lot, corner);
        Vec along = vec_unit(spot_to(from, lot_corner(lot, corner + 1)), vec(0, 0));
        beyond = MAX(beyond, vec_cross(spot_to(from, place), along));
    }
    return beyond;
}

KERNEL_FN bool lot_is_within(const Lot *lot, const Edge *edge, float distance) {
    Vec start = spot_to(lot->middle, edge->a), end = spot_to(lot->middle, edge->b);
    if (!segment_is_within(start, end, vec(0, 0), lot->radius + distance))
        return false;
    for (uint32_t corner = 0; corner < lot->count; corner++) {
        Spot one = lot_corner(lot, corner), other = lot_corner(lot, corner + 1);
        Vec from = spot_to(lot->middle, one), to = spot_to(lot->middle, other);
        bool crosses = (spot_turn(one, other, edge->a) > 0) != (spot_turn(one, other, edge->b) > 0) &&
                       (spot_turn(edge->a, edge->b, one) > 0) != (spot_turn(edge->a, edge->b, other) > 0);
        if (crosses || segment_is_within(start, end, from, distance) ||
            segment_is_within(from, to, start, distance) || segment_is_within(from, to, end, distance))
            return true;
    }
    return lot_beyond(lot, edge->a) < 0;
}

// A lot that lies wholly on the site is built again, and one under a new obstacle is lost.
KERNEL_FN bool ground_spares(const KeptLotArgs *a, const Lot *lot) {
    bool leaves_site = !a->site.pixels;
    for (uint32_t corner = 0; corner < lot->count; corner++) {
        Spot from = lot_corner(lot, corner), to = lot_corner(lot, corner + 1);
        leaves_site |= raster_leaves(&a->site, from, to, 0);
        if (obstacles_touch(&a->obstacles, from, to, 0) &&
            (!a->site.pixels || raster_touches(&a->site, from, to, 0)))
            return false;
    }
    return leaves_site;
}

// The half-edge nearest to a place has that place's face on its left.
typedef struct {
    double distance, aside; // from the edge, and from its line
    uint32_t half;
} NearestHalf;

// Edges that tie do so at a common node, and the one whose line is furthest borders the place's face.
KERNEL_FN void nearest_consider(NearestHalf *nearest, Spot place, const Edge *edge, uint32_t id) {
    int64_t x = edge->b.x - edge->a.x, y = edge->b.y - edge->a.y;
    int64_t along = x * (place.x - edge->a.x) + y * (place.y - edge->a.y),
            turn = spot_turn(edge->a, edge->b, place);
    double aside = 0.01 * fabs((double)turn) / sqrt((double)(x * x + y * y));
    double distance = along <= 0               ? spot_distance(place, edge->a)
                      : along >= x * x + y * y ? spot_distance(place, edge->b)
                                               : aside;
    uint32_t half = 2 * id + (turn < 0);
    bool wins_tie = aside > nearest->aside || (aside == nearest->aside && half < nearest->half);
    if (distance < nearest->distance || (distance == nearest->distance && wins_tie)) {
        NearestHalf nearer = {distance, aside, half};
        *nearest = nearer;
    }
}

// The block that a lot lies in. It is ROAD_NONE if a new road runs over it, or its own road has gone.
KERNEL_FN uint32_t block_among_roads(const KeptLotArgs *a, const Lot *lot) {
    NearestHalf nearest = {INFINITY, 0, ROAD_NONE};
    bool has_road = false;
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_around(lot->middle, lot->middle, lot->radius + LOT_SIGHT));
    while (grid_search_next(&search, &a->grid, a->graph.edges)) {
        const Edge *edge = &search.edge;
        if (!(edge->flags & EDGE_EXISTING) &&
            lot_is_within(lot, edge, edge_half_width(edge->flags, (float)a->earlier.street_length)))
            return ROAD_NONE;
        has_road = has_road || lot_is_within(lot, edge, FRONT_REACH);
        nearest_consider(&nearest, lot->middle, edge, search.id);
    }
    // Away from the site nothing has changed, however far the lot is from its road.
    has_road = has_road || !raster_touches(&a->site, lot->middle, lot->middle, lot->radius + FRONT_REACH);
    return has_road && nearest.half != ROAD_NONE ? a->faces.face_of[nearest.half] : ROAD_NONE;
}

KERNEL_HEAVY(kept_judge_lots, KeptLotArgs) {
    Lot lot = lot_at(&a->earlier, i);
    a->lot_blocks[i] = ground_spares(a, &lot) ? block_among_roads(a, &lot) : ROAD_NONE;
}

// Threads may race for a pixel or a block, but they all write the same.
KERNEL_HEAVY(kept_take_land, KeptLotArgs) {
    uint32_t index = i / a->lanes, block = a->lot_blocks[index];
    if (block == ROAD_NONE)
        return;
    if (a->block_uses[block] == USE_PARK)
        a->block_uses[block] = USE_RESIDENTIAL;
    Lot lot = lot_at(&a->earlier, index);
    if (!a->vacant.pixels)
        return;
    float corner = (float)(sqrt(0.5) / MIN(a->vacant.columns_per_metre, a->vacant.rows_per_metre));
    Vec middle = spot_metres(lot.middle), reach = vec(lot.radius + corner, lot.radius + corner);
    Box window = raster_window(&a->vacant, vec_sub(middle, reach), vec_add(middle, reach));
    for (int32_t row = window.south + (int32_t)(i % a->lanes); row <= window.north;
         row += (int32_t)a->lanes) {
        for (int32_t column = window.west; column <= window.east; column++) {
            uint32_t pixel = (uint32_t)(row * a->vacant.width + column);
            if (a->vacant_pixels[pixel] > 0 &&
                lot_beyond(&lot, spot_from_metres(raster_pixel_centre(&a->vacant, pixel))) < corner)
                a->vacant_pixels[pixel] = 0;
        }
    }
}

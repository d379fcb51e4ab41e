#include "engine/road/gazetteer/ways.h"

#include "engine/road/gazetteer/attributes.h"

#include <string.h>

#define ANCHORING_PIECE 4096 // edges
#define HALVES_AT_ONCE 16384
#define MOST_PIECE_BYTES ((size_t)1 << 20)
#define WAY_STRAIGHTNESS 0.7F // the cosine of the sharpest turn that a way takes at a junction

// Files cut a road wherever anything about it changes, so pieces of one name are one road.
static bool are_one_road(const City *city, uint32_t edge, uint32_t other) {
    const GivenRoad *road = city_given_road(city, edge), *other_road = city_given_road(city, other);
    if (road == other_road || !road || !other_road)
        return road == other_road;
    const char *name = city_given_name(city, road), *other_name = city_given_name(city, other_road);
    return name && other_name && strcmp(name, other_name) == 0;
}

static bool are_alike(const City *city, uint32_t edge, uint32_t other) {
    return !((city->flags[edge] ^ city->flags[other]) & EDGE_HIGHWAY) &&
           city_edge_class(city, edge) == city_edge_class(city, other) && are_one_road(city, edge, other);
}

// Of the other roads of the same kind and class that leave the same node, the one that is most nearly
// opposite. It is ROAD_NONE if the node is a junction and even that one turns too sharply.
static uint32_t straightest_partner(const City *city, uint32_t half) {
    if (!city_is_junction(city, city->ends[half])) {
        uint32_t opposite = city_half_opposite(city, half);
        return opposite != half && are_alike(city, half / 2, opposite / 2) ? opposite : ROAD_NONE;
    }
    uint32_t beside = half_beside(city->next, half);
    if (beside != half && half_beside(city->next, beside) == half)
        return are_alike(city, half / 2, beside / 2) ? beside : ROAD_NONE;
    Vec own = city_direction(city, half);
    uint32_t best = ROAD_NONE;
    float straightest = WAY_STRAIGHTNESS;
    for (uint32_t other = beside; other != half; other = half_beside(city->next, other)) {
        float straightness =
            are_alike(city, half / 2, other / 2) ? -vec_dot(own, city_direction(city, other)) : -1;
        if (straightness > straightest) {
            best = other;
            straightest = straightness;
        }
    }
    return best;
}

typedef struct {
    const City *city;
    uint32_t *partners; // of every half-edge; NULL if only a few ways are walked
} WayFinder;

static void find_partners(void *state, size_t batch, int thread) {
    const WayFinder *finder = state;
    size_t end = MIN((batch + 1) * HALVES_AT_ONCE, 2 * finder->city->edge_count);
    for (size_t half = batch * HALVES_AT_ONCE; half < end; half++)
        finder->partners[half] = straightest_partner(finder->city, (uint32_t)half);
}

static uint32_t partner_of(const WayFinder *finder, uint32_t half) {
    return finder->partners ? finder->partners[half] : straightest_partner(finder->city, half);
}

// The half-edge by which a way goes on, or ROAD_NONE where it ends.
static uint32_t way_next(const WayFinder *finder, uint32_t half) {
    uint32_t partner = partner_of(finder, half ^ 1);
    return partner != ROAD_NONE && partner_of(finder, partner) == (half ^ 1) ? partner : ROAD_NONE;
}

// The first half-edge of an edge's way. It walks back to where the way begins, or once round if it is a ring.
static uint32_t way_start(const WayFinder *finder, uint32_t edge) {
    uint32_t backward = 2 * edge + 1;
    for (;;) {
        uint32_t earlier = way_next(finder, backward);
        if (earlier == ROAD_NONE || earlier / 2 == edge)
            return backward ^ 1;
        backward = earlier;
    }
}

// A way's direction and name follow from its least edge, wherever the way is entered.
static uint32_t least_edge_of_way(const WayFinder *finder, uint32_t edge) {
    uint32_t least = edge;
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t half = way_next(finder, 2 * edge + side); half != ROAD_NONE && half / 2 != edge;
             half = way_next(finder, half))
            least = MIN(least, half / 2);
    return least;
}

void city_visit_ways(Context *context, const City *city, size_t most, WayVisitor *visit, void *state) {
    city_visit_ways_of(context, city, NULL, city->edge_count, most, visit, state);
}

void city_visit_ways_of(Context *context, const City *city, const uint32_t *edges, size_t edge_count,
                        size_t most, WayVisitor *visit, void *state) {
    uint32_t *halves = CONTEXT_NEW_HOST(context, uint32_t, most);
    uint8_t *is_done = context_alloc_host_filled(context, city->edge_count, 1, 0);
    WayFinder finder = {city, edges ? NULL : CONTEXT_NEW_HOST(context, uint32_t, 2 * city->edge_count)};
    if (finder.partners)
        context_parallel(context, 2 * city->edge_count / HALVES_AT_ONCE + 1, find_partners, &finder);
    if (!context_ok(context))
        return;
    for (uint32_t i = 0; i < edge_count && context->status == STATUS_OK; i++) {
        uint32_t edge = edges ? edges[i] : i;
        if (is_done[edge])
            continue;
        if (edges)
            edge = least_edge_of_way(&finder, edge);
        for (uint32_t half = way_start(&finder, edge); half != ROAD_NONE && !is_done[half / 2];) {
            size_t count = 0;
            for (; count < most && half != ROAD_NONE && !is_done[half / 2]; half = way_next(&finder, half)) {
                is_done[half / 2] = 1;
                halves[count++] = half;
            }
            visit(state, (WayPiece){halves, count, edge});
        }
    }
    context_free(context, halves);
    context_free(context, is_done);
    context_free(context, finder.partners);
}

static void note_anchor(void *anchors, WayPiece piece) {
    for (size_t i = 0; i < piece.count; i++)
        ((uint32_t *)anchors)[piece.halves[i] / 2] = piece.anchor;
}

const uint32_t *city_find_anchors(Context *context, const City *city) {
    uint32_t *anchors = CONTEXT_NEW_HOST(context, uint32_t, city->edge_count);
    city_visit_ways(context, city, ANCHORING_PIECE, note_anchor, anchors);
    return anchors;
}

size_t city_ways_memory(const City *city) {
    return city->edge_count * (3 * sizeof(uint32_t) + 1) + MOST_PIECE_BYTES;
}

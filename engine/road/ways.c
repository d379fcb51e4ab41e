#include "engine/road/ways.h"

#include <stdio.h>

#define WAY_STRAIGHTNESS 0.7F // the cosine of the sharpest turn that a way takes at a junction

// Of the other roads of the same kind that leave the same node, the one that is most nearly opposite. It is
// ROAD_NONE if the node is a junction and even that one turns too sharply.
static uint32_t straightest_partner(const City *city, uint32_t half) {
    const uint8_t kind = EDGE_HIGHWAY | EDGE_BRIDGE;
    Vec own = city_direction(city, half);
    uint32_t best = ROAD_NONE, others = 0;
    float straightest = -2;
    for (uint32_t other = half_beside(city->next, half); other != half;
         other = half_beside(city->next, other)) {
        float straightness = -vec_dot(own, city_direction(city, other));
        others++;
        if ((city->flags[other / 2] ^ city->flags[half / 2]) & kind ||
            city_edge_class(city, other / 2) != city_edge_class(city, half / 2) ||
            straightness <= straightest)
            continue;
        best = other;
        straightest = straightness;
    }
    return others == 1 || straightest >= WAY_STRAIGHTNESS ? best : ROAD_NONE;
}

// The half-edge by which a way goes on, or ROAD_NONE where it ends.
static uint32_t way_next(const City *city, uint32_t half) {
    uint32_t partner = straightest_partner(city, half ^ 1);
    return partner != ROAD_NONE && straightest_partner(city, partner) == (half ^ 1) ? partner : ROAD_NONE;
}

// The first half-edge of an edge's way. It walks back to where the way begins, or once round if it is a ring.
static uint32_t way_start(const City *city, uint32_t edge) {
    uint32_t backward = 2 * edge + 1;
    for (;;) {
        uint32_t earlier = way_next(city, backward);
        if (earlier == ROAD_NONE || earlier / 2 == edge)
            return backward ^ 1;
        backward = earlier;
    }
}

// A way's direction and name follow from its least edge, wherever the way is entered.
static uint32_t least_edge_of_way(const City *city, uint32_t edge) {
    uint32_t least = edge;
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t half = way_next(city, 2 * edge + side); half != ROAD_NONE && half / 2 != edge;
             half = way_next(city, half))
            least = MIN(least, half / 2);
    return least;
}

void city_visit_ways(Context *context, const City *city, size_t most, WayVisitor *visit, void *state) {
    city_visit_ways_of(context, city, NULL, city->edge_count, most, visit, state);
}

void city_visit_ways_of(Context *context, const City *city, const uint32_t *edges, size_t edge_count,
                        size_t most, WayVisitor *visit, void *state) {
    uint32_t *halves = CONTEXT_NEW_HOST(context, uint32_t, most);
    uint8_t *is_done = CONTEXT_NEW_HOST(context, uint8_t, city->edge_count);
    if (!is_done)
        return;
    memset(is_done, 0, city->edge_count);
    for (uint32_t i = 0; i < edge_count && context->status == STATUS_OK; i++) {
        uint32_t edge = edges ? edges[i] : i;
        if (is_done[edge])
            continue;
        if (edges)
            edge = least_edge_of_way(city, edge);
        for (uint32_t half = way_start(city, edge); half != ROAD_NONE && !is_done[half / 2];) {
            size_t count = 0;
            for (; count < most && half != ROAD_NONE && !is_done[half / 2]; half = way_next(city, half)) {
                is_done[half / 2] = 1;
                halves[count++] = half;
            }
            visit(state, halves, count);
        }
    }
    context_free(context, halves);
    context_free(context, is_done);
}

void city_way_name(const City *city, uint32_t first_half, char name[CITY_NAME_SIZE]) {
    static const char *const heads[] = {
        "Ash",  "Bell", "Birch", "Black", "Bridge", "Brook", "Castle", "Clay",  "Elm",   "Fair",  "Fern",
        "Fox",  "Glen", "Green", "Hazel", "High",   "Holm",  "King",   "Lark",  "Long",  "Marsh", "Mill",
        "Moor", "Oak",  "Pine",  "Red",   "Rose",   "Salt",  "Sand",   "Stone", "Thorn", "White"};
    static const char *const tails[] = {"",     "bank", "bury", "croft", "dale", "field", "ford", "gate",
                                        "land", "ley",  "mead", "mont",  "side", "ton",   "well", "wood"};
    static const char *const kinds[] = {"Street", "Street", "Lane",   "Way",
                                        "Road",   "Road",   "Avenue", "Boulevard"};
    uint64_t hash = random_hash(city->edge_count, first_half);
    uint8_t flags = city->flags[first_half / 2];
    const char *kind =
        flags & EDGE_BRIDGE ? "Bridge" : kinds[(flags & EDGE_HIGHWAY ? 4 : 0) + (hash >> 16) % 4];
    snprintf(name, CITY_NAME_SIZE, "%s%s %s", heads[hash % COUNT_OF(heads)],
             tails[(hash >> 8) % COUNT_OF(tails)], kind);
}

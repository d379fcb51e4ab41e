#include "kernels/road/buds.h"

#include "kernels/road/highway.h"

#define BUD_LEAST_DENSITY 0.09F // over a cell, for a highway; a village beside a route has less
#define ARM_LEAST_ANGLE 0.64F   // the cosine of 50 degrees, between an arm and a route

// Buds wait for a random number of rounds, up to so many times what it takes to cross a cell. Those that
// start first take the room.
#define BUD_LONGEST_WAIT 2.0F

KERNEL_FN Tip first_tip(const GrowthArgs *a, uint32_t node, Vec heading, uint32_t town,
                        RoadClass road_class) {
    Tip tip;
    memset(&tip, 0, sizeof tip);
    tip.at = a->nodes[node].at;
    tip.key = random_hash(random_hash(a->rules.seed + SALT_BUDS, spot_key(tip.at)), bearing_bit(heading));
    tip.heading = heading;
    tip.node = node;
    tip.town = town;
    tip.flags = TIP_BRANCH;
    tip.road_class = (uint8_t)road_class;
    return tip;
}

KERNEL_FN void plant(const GrowthArgs *a, const Tip *tip) {
    uint32_t slot = atomic_take_u32(&tip_counts_of_round(a->counters, 0)[TIPS_WAITING], 1);
    *tips_of_round(a, 0, TIPS_WAITING, slot, 1) = *tip;
}

// What the routes have left at a place.
typedef struct {
    uint32_t node; // the nearest, or ROAD_NONE
    bool is_taken[PLACE_ARMS];
} Centre;

// `arms` are the directions that the place's arms would take.
KERNEL_FN Centre find_centre(const GrowthArgs *a, Spot place, const Vec *arms) {
    float near = a->rules.highway_length / 2 + a->rules.snap_radius, around = 2 * near;
    Centre centre = {ROAD_NONE, {false}};
    Vec nearest = vec(near, 0);
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_around(place, place, around));
    while (grid_search_next(&search, &a->grid, a->edges)) {
        for (int end = 0; end < 2; end++) {
            Vec point = spot_to(place, end ? search.edge.b : search.edge.a);
            if (is_nearer(point, nearest)) {
                nearest = point;
                centre.node = end ? search.edge.to : search.edge.from;
            }
            for (int arm = 0; arm < PLACE_ARMS && vec_length(point) > near; arm++)
                centre.is_taken[arm] |= vec_dot(point, arms[arm]) > ARM_LEAST_ANGLE * vec_length(point);
        }
    }
    return centre;
}

KERNEL_HEAVY(road_plant_arms, BudArgs) {
    const GrowthArgs *growth = &a->growth;
    Place place = growth->places[i];
    bool is_small = place.population < a->least_people;
    if (i < a->first_place || (is_small && !a->serves_unreached))
        return;
    Vec arms[PLACE_ARMS] = {
        zone_axis(&growth->rules, &growth->ground, zone_at(&growth->rules, spot_metres(place.at)))};
    for (int arm = 1; arm < PLACE_ARMS; arm++)
        arms[arm] = vec_left(arms[arm - 1]);
    Centre centre = find_centre(growth, place.at, arms);
    if (centre.node != ROAD_NONE && (is_small || node_is_closed(&growth->nodes[centre.node])))
        return;
    if (centre.node == ROAD_NONE) {
        centre.node = atomic_take_u32(&growth->counters->nodes, 1);
        growth->nodes[centre.node] = node_at(place.at, ground_height(&growth->ground, place.at), NODE_CENTRE);
    }
    bool is_trunk = i < a->trunk_places;
    for (int arm = 0; arm < PLACE_ARMS; arm++) {
        Tip tip = first_tip(growth, centre.node, arms[arm], i,
                            is_trunk || place.population >= CITY_PEOPLE ? CLASS_PRIMARY : CLASS_SECONDARY);
        tip.key = random_hash(tip.key, i); // two spawn points may be the same
        tip.flags |= is_trunk ? TIP_TRUNK : 0;
        if (!centre.is_taken[arm])
            plant(growth, &tip);
    }
}

// An earlier job's collector runs on from where it was cut off.
KERNEL_FN void plant_loose_collector(const BudArgs *a, uint32_t half) {
    const GrowthArgs *growth = &a->growth;
    const Edge *edges = growth->edges;
    Vec heading = vec_unit(spot_to(half_end(edges, half), half_start(edges, half)), vec(1, 0));
    Tip tip = first_tip(growth, half_tail(edges, half), heading, edge_town(&edges[half / 2], a->road_towns),
                        CLASS_TERTIARY);
    tip.flags = 0;
    tip.generation = 1;
    // It counts as well under way.
    tip.depth = (uint32_t)(growth->rules.collector_spacing / growth->rules.highway_length);
    plant(growth, &tip);
}

// Two half-edges leave a bud, and each starts a road to its left.
KERNEL(road_plant_buds, BudArgs) {
    const GrowthArgs *growth = &a->growth;
    const Rules *rules = &growth->rules;
    const Edge *edges = growth->edges;
    uint32_t id = half_tail(edges, i);
    const Node *node = &growth->nodes[id];
    bool is_highway = growth->stage == STAGE_HIGHWAYS;
    if (!is_highway && node_is_loose(node) && marks_class(node->marks) >= CLASS_TERTIARY)
        plant_loose_collector(a, i);
    if (node_is_closed(node) || !(node->marks & (is_highway ? NODE_HIGHWAY_BUD : NODE_COLLECTOR_BUD)) ||
        node->degree != 2 || node->marks & (NODE_AT_BRIDGE | NODE_BY_SMALL_CELL))
        return;
    if (is_highway && ground_density_around(&growth->ground, spot_metres(node->at),
                                            rules->branching_distance / 2) < BUD_LEAST_DENSITY)
        return;
    Vec heading = vec_left(vec_unit(spot_to(node->at, half_end(edges, i)), vec(1, 0)));
    Tip tip = first_tip(growth, id, heading, edge_town(&edges[i / 2], a->road_towns),
                        is_highway ? CLASS_SECONDARY : CLASS_TERTIARY);
    // An existing node's two edges may leave the same way, and no two keys may be equal.
    if (edges[i / 2].flags & EDGE_EXISTING)
        tip.key = random_hash(tip.key, spot_key(half_end(edges, i)));
    float steps =
        MIN((is_highway ? rules->branching_distance : rules->collector_spacing) / rules->highway_length, 100);
    tip.generation = 1;
    tip.wait = (uint16_t)(1 + BUD_LONGEST_WAIT * steps *
                                  (float)random_unit(rules->seed + SALT_BUDS, spot_key(tip.at)));
    plant(growth, &tip);
}

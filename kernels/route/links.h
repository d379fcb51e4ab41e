// Chooses the routes of one tier from its field, and starts the tips that will build them.
//
// Where the cells of two origins meet, the cheapest step across gives the cheapest route between the two: a
// link. A link is dropped if the way by a third origin costs little more. That never cuts an origin off,
// since only the dearest side of a triangle goes. An exit is a link to the world's edge.
#pragma once

#include "kernels/road/tip.h"
#include "kernels/route/field.h"

// The end of an earlier job's highway, where an obstacle has cut it.
typedef struct {
    uint32_t gap; // the same for all the ends that were joined
    RoadClass road_class;
} CutEnd;

// A tier of routes. Each joins its places to each other and to the roads of the tiers before it.
typedef struct {
    uint32_t least_people; // of its places
    RoutePrices prices;
    float detour; // a link is dropped if the way by a third origin costs less than so many times its own
    // A link takes the greater class if it has so many people at both ends, and is so many metres long.
    RoadClass greater, lesser;
    uint32_t greater_people;
    float greater_length;
    uint32_t first_place; // those before it are not of the tier
    // If this is set, the tier's places are these ends. Each is joined only to the others of its gap.
    const CutEnd *cut_ends;
} RouteTier;

typedef struct {
    uint32_t low, high; // its origins. Both are the same for an exit: its number, counted on from the roads'
    uint32_t cost;
    uint32_t cell, heading; // the step across, from the side of `low`
} Link;

#define LINK_COST_BITS 22
#define LINK_COST_SHIFT 3 // a sort key drops so many bits of the cost

typedef struct {
    RouteField field;
    RouteTier tier;
    Rules rules;
    Ground ground;
    uint32_t exit_count; // the stretches that the world's edge is cut into
    int origin_bits;

    uint8_t *chosen;
    uint32_t *cells; // that have a link, and later in the order of `keys`
    uint64_t *keys;  // low, high and cost
    uint32_t *firsts, *kept;
    Link *links;
    uint32_t link_count;

    Node *nodes; // each link that is kept adds one, from `first_node` on
    uint32_t first_node;
    Tip *tips; // two for each
} LinkArgs;

KERNEL_DECLARE(route_find_borders, LinkArgs); // for each cell
KERNEL_DECLARE(route_key_borders, LinkArgs);  // for each of `cells`, like the next
KERNEL_DECLARE(route_choose_cheapest, LinkArgs);
KERNEL_DECLARE(route_list_links, LinkArgs); // for each link, like the next
KERNEL_DECLARE(route_drop_detours, LinkArgs);
KERNEL_DECLARE(route_plant_links, LinkArgs); // for each link that is kept

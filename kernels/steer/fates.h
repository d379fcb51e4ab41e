// Finds what must go of an earlier job's roads: the streets on the site, and the highways there that new
// water or blockades lie on. An edge that leaves the site keeps the part outside, which the new streets join.
#pragma once

#include "kernels/road/city.h"
#include "kernels/road/rules.h"

// What stays of an edge, in shares of its length.
typedef struct {
    float head, tail; // from its first node, and from its second
    bool is_blocked;  // by a new obstacle
} EdgeFate;

KERNEL_FN bool fate_is_whole(EdgeFate fate) {
    return fate.head >= 1;
}

// The pixels that edits have made water, and those that they have made blockades.
typedef struct {
    Raster water, blockades;
} Obstacles;

KERNEL_FN bool obstacles_touch(const Obstacles *obstacles, Spot a, Spot b, float margin) {
    return raster_touches(&obstacles->water, a, b, margin) ||
           raster_touches(&obstacles->blockades, a, b, margin);
}

// Metres that a blocked highway is cut back from the obstacle, so that it has room to curve round it.
#define HIGHWAY_CUT_BACK 45.0F

typedef struct {
    Rules rules;
    City city;
    Raster site;
    Obstacles obstacles;
    uint8_t *is_by_block; // for each node: whether a highway that leaves it is blocked
    EdgeFate *fates;
} RoadFateArgs;

KERNEL_DECLARE(fates_find_blocked, RoadFateArgs); // for each edge, like the next
KERNEL_DECLARE(fates_judge_edges, RoadFateArgs);

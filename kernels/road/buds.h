// The first tips of highways and of collectors. They start from the places, and from the buds that earlier
// roads have left on their nodes.
#pragma once

#include "kernels/road/growth_state.h"

#define PLACE_ARMS 4 // the highways that try to leave a place

typedef struct {
    GrowthArgs growth; // the tips go into its first list of waiting ones
    // Places with so many people have arms. Those of the first `trunk_places` are trunks.
    uint32_t least_people, trunk_places;
    uint32_t first_place;       // those before it have no arms
    bool serves_unreached;      // a smaller place has arms too, if no route has come to it
    const uint32_t *road_towns; // as for edge_town
} BudArgs;

KERNEL_DECLARE(road_plant_arms, BudArgs); // for each place; it adds a node if no route has reached it
KERNEL_DECLARE(road_plant_buds, BudArgs); // for each half-edge

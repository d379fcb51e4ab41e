// An existing bridge may have many edges. Its deck climbs from each end to where a road can pass beneath.
#pragma once

#include "kernels/city_model/fans.h"

#define DECK_CLEARANCE 6.0 // metres
#define DECK_GRADE 0.12
#define MAX_RAMP_EDGES 32

// Whether all the roads that meet at the tail of this half-edge are existing bridges, and it is no dead end.
KERNEL_FN bool is_in_mid_air(const City *city, uint32_t first) {
    uint32_t degree = 0;
    for (uint32_t half = first; degree == 0 || half != first; half = fan_after(city, half), degree++)
        if (!is_on_bridge(city, half) || !(city->flags[half / 2] & EDGE_EXISTING) || is_in_tunnel(city, half))
            return false;
    return degree > 1;
}

// The metres that the deck has climbed at the tail of a half-edge.
KERNEL_FN double deck_lift(const City *city, uint32_t first) {
    if (!is_in_mid_air(city, first))
        return 0;
    double lift = DECK_CLEARANCE;
    uint32_t way_out = first;
    do {
        double climb = 0;
        uint32_t half = way_out;
        for (int step = 0; step < MAX_RAMP_EDGES && climb < lift; step++, half = fan_after(city, half ^ 1)) {
            climb += DECK_GRADE * city_edge_length(city, half / 2);
            lift = is_in_mid_air(city, half ^ 1) ? lift : MIN(lift, climb);
        }
        way_out = fan_after(city, way_out);
    } while (way_out != first);
    return lift;
}

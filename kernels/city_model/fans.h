// Which roads meet at a node, above ground. Tunnels meet none, and where roads cross without a junction each
// meets only its own continuation.
#pragma once

#include "kernels/road/city.h"

KERNEL_FN bool city_is_junction(const City *city, size_t node) {
    return !city->junctions || city->junctions[node];
}

// At a node that is no junction, the half-edge by which the road of `half` leaves on the other side. The
// second walker goes round the node at twice the pace of the first.
KERNEL_FN uint32_t city_half_opposite(const City *city, uint32_t half) {
    uint32_t slow = half, fast = half;
    do {
        slow = half_beside(city->next, slow);
        fast = half_beside(city->next, half_beside(city->next, fast));
    } while (fast != half);
    return slow;
}

KERNEL_FN bool is_in_tunnel(const City *city, uint32_t half) {
    return (city->flags[half / 2] & EDGE_TUNNEL) != 0;
}

KERNEL_FN bool is_on_bridge(const City *city, uint32_t half) {
    return (city->flags[half / 2] & EDGE_BRIDGE) != 0;
}

KERNEL_FN bool is_on_highway(const City *city, uint32_t half) {
    return (city->flags[half / 2] & EDGE_HIGHWAY) != 0;
}

// The next half-edge clockwise of those that this one meets; itself if there is none.
KERNEL_FN uint32_t fan_after(const City *city, uint32_t half) {
    if (!city_is_junction(city, city->ends[half])) {
        uint32_t opposite = city_half_opposite(city, half);
        return is_in_tunnel(city, opposite) ? half : opposite;
    }
    uint32_t after = half_beside(city->next, half);
    while (after != half && is_in_tunnel(city, after))
        after = half_beside(city->next, after);
    return after;
}

// `half` must be in no tunnel.
KERNEL_FN uint32_t fan_before(const City *city, uint32_t half) {
    uint32_t before = half;
    while (fan_after(city, before) != half)
        before = fan_after(city, before);
    return before;
}

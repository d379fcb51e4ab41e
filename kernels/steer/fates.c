#include "kernels/steer/fates.h"

#define SAMPLE_STEP 1.0 // metres along an edge
#define MOST_SAMPLES 4000

KERNEL_FN Spot edge_spot(const City *city, uint32_t edge, double share) {
    const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
    return spot(math_round(100 * math_mix(from[0], to[0], share)),
                math_round(100 * math_mix(from[1], to[1], share)));
}

// Threads may race for a node, but they all write 1.
KERNEL(fates_find_blocked, RoadFateArgs) {
    bool is_blocked = obstacles_touch(&a->obstacles, edge_spot(&a->city, i, 0), edge_spot(&a->city, i, 1), 0);
    EdgeFate whole = {1, 0, is_blocked};
    a->fates[i] = whole;
    if (is_blocked && a->city.flags[i] & EDGE_HIGHWAY)
        a->is_by_block[a->city.ends[2 * (size_t)i]] = a->is_by_block[a->city.ends[2 * (size_t)i + 1]] = 1;
}

KERNEL_FN bool is_cleared(const RoadFateArgs *a, uint32_t edge, double share) {
    Spot at = edge_spot(&a->city, edge, share);
    return !raster_leaves(&a->site, at, at, 0) && (!(a->city.flags[edge] & EDGE_HIGHWAY) ||
                                                   obstacles_touch(&a->obstacles, at, at, HIGHWAY_CUT_BACK));
}

// How much stays at one end: up to the first sample that is cleared, or further if that would be shorter than
// a new road may be. It is 1 if no sample is cleared.
KERNEL_FN float share_that_stays(const RoadFateArgs *a, uint32_t edge, int end) {
    double length = city_edge_length(&a->city, edge);
    int samples = (int)MIN(length / SAMPLE_STEP + 1, MOST_SAMPLES), sample = 0;
    while (sample < samples && !is_cleared(a, edge, fabs(end - (double)sample / samples)))
        sample++;
    double share = (double)sample / samples, least = MIN(rules_short_step(&a->rules) / length, 1);
    return (float)(sample > 0 && share < least && !a->fates[edge].is_blocked ? least : share);
}

KERNEL_HEAVY(fates_judge_edges, RoadFateArgs) {
    const City *city = &a->city;
    const uint32_t *ends = &city->ends[2 * (size_t)i];
    if ((city->flags[i] & EDGE_HIGHWAY && !a->is_by_block[ends[0]] && !a->is_by_block[ends[1]]) ||
        (a->site.pixels && !raster_touches(&a->site, edge_spot(city, i, 0), edge_spot(city, i, 1), 0)))
        return;
    EdgeFate fate = {share_that_stays(a, i, 0), share_that_stays(a, i, 1), a->fates[i].is_blocked};
    // No road could be built in a gap that is too short.
    double gap = (1 - fate.head - fate.tail) * city_edge_length(city, i);
    bool is_gone = fate.head + fate.tail == 0;
    if (gap > (fate.is_blocked || is_gone ? 0 : rules_short_step(&a->rules)))
        a->fates[i] = fate;
}

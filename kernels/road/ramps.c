#include "kernels/road/ramps.h"

#include "kernels/runtime/shared_words.h"

// Centimetres from the water to the road. A longer bridge is higher.
#define LEAST_CLEARANCE 250
#define MOST_CLEARANCE 500
#define CLEARANCE_PER_METRE 1.0
#define RAMP_GRADE 0.05F

KERNEL(road_lift_bridges, RampArgs) {
    const Edge *edge = &a->graph.edges[i];
    if ((edge->flags & (EDGE_BRIDGE | EDGE_EXISTING)) != EDGE_BRIDGE)
        return;
    double clearance =
        MIN(LEAST_CLEARANCE + CLEARANCE_PER_METRE * spot_distance(edge->a, edge->b), MOST_CLEARANCE);
    int32_t water = ground_height(&a->ground, spot_between(edge->a, edge->b));
    // A map of heights may have a hill in the middle of the water, and that must not lift the banks far.
    int32_t lower_bank = MIN(a->graph.nodes[edge->from].z, a->graph.nodes[edge->to].z);
    int32_t deck = MIN(water, lower_bank) + (int32_t)clearance;
    atomic_max_i32(&a->least[edge->from], deck);
    atomic_max_i32(&a->least[edge->to], deck);
}

KERNEL(road_extend_ramps, RampArgs) {
    const Edge *edges = a->graph.edges;
    uint32_t from = half_tail(edges, i), to = half_tail(edges, i ^ 1);
    int32_t top = (int32_t)shared_u32((uint32_t *)&a->least[from]);
    if (top <= a->graph.nodes[from].z)
        return;
    double fall = 100 * MIN(RAMP_GRADE, a->max_grade / 2) * spot_distance(edges[i / 2].a, edges[i / 2].b);
    int32_t foot = top - (int32_t)fall;
    if (foot > a->graph.nodes[to].z && atomic_max_i32(&a->least[to], foot) < foot)
        *a->changed = 1;
}

KERNEL(road_mount_ramps, RampArgs) {
    a->graph.nodes[i].z = MAX(a->graph.nodes[i].z, a->least[i]);
}

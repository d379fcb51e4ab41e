#include "kernels/steer/existing.h"

#include "kernels/math/random.h"
#include "kernels/runtime/shared_words.h"

#define BRIDGE_CLEARANCE 200 // centimetres over the water

// A road that has no tags to say so is a bridge wherever it is over water.
KERNEL(existing_lay_segments, ExistingArgs) {
    GivenSegment segment = a->segments[i];
    bool is_wet =
        segment.flags & EDGE_AT_GRADE && raster_touches(&a->ground.maps[MAP_WATER], segment.a, segment.b, 0);
    Edge edge = {segment.a, segment.b, 2 * i, 2 * i + 1,
                 segment.flags | EDGE_EXISTING | (is_wet ? EDGE_BRIDGE : 0)};
    edge.road = segment.road;
    a->graph.edges[i] = edge;
    a->graph.nodes[edge.from] = node_at(edge.a, 0, 0);
    a->graph.nodes[edge.to] = node_at(edge.b, 0, 0);
}

KERNEL(existing_lay_nodes, ExistingArgs) {
    Node *node = &a->graph.nodes[i];
    bool is_aloft = node->marks & NODE_AT_BRIDGE && ground_is_wet(&a->ground, spot_metres(node->at));
    node->z = ground_height(&a->ground, node->at) + (is_aloft ? BRIDGE_CLEARANCE : 0);
}

// The buds that the road would have if it had grown: about one of each kind to half their spacing.
KERNEL_FN uint32_t buds_of(const Rules *rules, Spot start, Spot end) {
    uint64_t key = random_hash(rules->seed + SALT_BUDS, spot_key(start));
    double length = spot_distance(start, end); // which counts twice, since two half-edges leave a bud
    double chance = random_unit(key, spot_key(end));
    return (chance * rules->branching_distance < length ? NODE_HIGHWAY_BUD : 0) |
           (chance * rules->collector_spacing < length ? NODE_COLLECTOR_BUD : 0);
}

KERNEL(existing_mark_nodes, ExistingArgs) {
    const Edge *edges = a->graph.edges, *edge = &edges[i / 2];
    Spot start = half_start(edges, i), end = half_end(edges, i);
    Node *node = &a->graph.nodes[half_tail(edges, i)];
    uint32_t marks = NODE_EXISTING | node_marks_from(edge->flags);
    // The loose end of a bridge stays open, since a mended highway must reach it.
    bool is_bridgehead = shared_u32(&node->marks) & NODE_LOOSE && edge->flags & EDGE_BRIDGE;
    if (edge_is_closed(edge->flags) && !is_bridgehead)
        marks |= NODE_CLOSED;
    else if (edge->flags & EDGE_HIGHWAY)
        marks |= buds_of(&a->rules, start, end);
    atomic_or_u32(&node->marks, marks);
    atomic_add_u32(&node->degree, 1);
    atomic_or_u32(&node->bearings, bearing_bit(spot_to(start, end)));
    uint32_t town = setting_place(&a->settings, start);
    if (a->road_towns && town != ROAD_NONE)
        atomic_min_u32(&a->road_towns[edge->road], town);
}

// Whether another road lies between this half-edge and the one opposite it, which is of its own road.
KERNEL_FN bool passes_over(const ExistingArgs *a, uint32_t half) {
    uint32_t degree = 1, opposite = half;
    for (uint32_t other = half_beside(a->next, half); other != half; other = half_beside(a->next, other))
        degree++;
    for (uint32_t step = 0; step < degree / 2; step++)
        opposite = half_beside(a->next, opposite);
    return degree >= 4 && degree % 2 == 0 &&
           a->graph.edges[opposite / 2].road == a->graph.edges[half / 2].road;
}

// Roads that only touch or overlap cannot be kept apart. Threads may race here, but they all write 1.
KERNEL(existing_export, ExistingArgs) {
    const Edge *edge = &a->graph.edges[i / 2];
    uint32_t node = half_tail(a->graph.edges, i);
    if (i % 2 == 0)
        a->edge_roads[i / 2] = edge->flags & EDGE_EXISTING ? edge->road : ROAD_NONE;
    if (!(a->graph.nodes[node].marks & NODE_APART) || !passes_over(a, i))
        a->junctions[node] = 1;
}

// The road graph: its nodes, edges and half-edges.
//
// While roads grow, ids come from atomic counters, so they differ from run to run. Nothing may depend on
// them, or on the order in which the grid lists edges: ties are broken by place instead. graph_sort.h gives
// the final ids.
#pragma once

#include "kernels/road/geometry.h"
#include "kernels/road/road_class.h"

// A node's marks. Those below NODE_STRANDED follow from its edges; the lowest are a bit for each class.
enum {
    NODE_ON_HIGHWAY = 1 << 8,
    NODE_AT_BRIDGE = 1 << 9,
    NODE_STRANDED = 1 << 10,      // its road meant to go on, so if it is a dead end it was stopped
    NODE_CENTRE = 1 << 11,        // of a place
    NODE_HIGHWAY_BUD = 1 << 12,   // a later stage may start highways here
    NODE_COLLECTOR_BUD = 1 << 13, // or collectors
    NODE_BY_SMALL_CELL = 1 << 14, // beside a cell that is too small for streets
    NODE_EXISTING = 1 << 15,      // it was given, and may not be moved
    NODE_CLOSED = 1 << 16,        // it is on an edge that is closed
    NODE_APART = 1 << 17,         // existing roads cross here without meeting
    NODE_LOOSE = 1 << 18,         // an earlier job's road was cut off here, and may go on
};

typedef struct {
    Spot at;
    int32_t z;         // of the road, in centimetres
    uint32_t bearings; // a bit for each sector of the compass in which an edge leaves
    uint32_t degree;
    uint32_t marks;
} Node;

KERNEL_FN Node node_at(Spot at, int32_t z, uint32_t marks) {
    Node node = {at, z, 0, 0, marks};
    return node;
}

KERNEL_FN bool node_is_closed(const Node *node) {
    return node->marks & (NODE_CLOSED | NODE_APART);
}

// Whether it is the end of an earlier job's road that nothing has joined yet.
KERNEL_FN bool node_is_loose(const Node *node) {
    return node->marks & NODE_LOOSE && node->degree == 1 && !node_is_closed(node);
}

// The marks that an edge with these flags gives to its nodes.
KERNEL_FN uint32_t node_marks_from(uint32_t flags) {
    return 1U << edge_class(flags) | (flags & EDGE_HIGHWAY ? NODE_ON_HIGHWAY : 0) |
           (flags & EDGE_BRIDGE ? NODE_AT_BRIDGE : 0);
}

// The greatest class among the roads that gave these marks.
KERNEL_FN RoadClass marks_class(uint32_t marks) {
    return (RoadClass)(bits_needed(marks % NODE_ON_HIGHWAY) - 1);
}

// The bit for a direction's sector of the compass. There are 32 sectors, of up to 15 degrees each.
KERNEL_FN uint32_t bearing_bit(Vec direction) {
    float share = direction.x / (fabsf(direction.x) + fabsf(direction.y));
    return 1U << ((uint32_t)(8 * (direction.y >= 0 ? 1 - share : 3 + share) + 0.5F) % 32);
}

// Whether a road leaves the node in this direction's sector or in one next to it. This is a quick way to
// learn that a new road would make too sharp a junction.
KERNEL_FN bool node_has_road_toward(const Node *node, Vec direction) {
    uint32_t own = bearing_bit(direction);
    uint32_t next = own << 1 | own >> 31, previous = own >> 1 | own << 31;
    return node->bearings & (previous | own | next);
}

KERNEL_FN void node_attach(Node *node, Spot toward, uint32_t flags) {
    node->degree++;
    node->marks |= node_marks_from(flags);
    node->bearings |= bearing_bit(spot_to(node->at, toward));
}

typedef struct __attribute__((aligned(16))) {
    Spot a, b; // the places of `from` and `to`, kept here so that a search reads one record
    uint32_t from, to;
    uint32_t flags;
    union {
        uint32_t town; // the place that a new highway belongs to
        uint32_t road; // the GivenRoad of an existing edge
    };
} Edge;

// `road_towns` has the place of each GivenRoad.
KERNEL_FN uint32_t edge_town(const Edge *edge, const uint32_t *road_towns) {
    return edge->flags & EDGE_EXISTING ? road_towns[edge->road] : edge->town;
}

typedef struct {
    Node *nodes;
    Edge *edges;
    uint32_t node_count, edge_count;
} Graph;

// An edge has two half-edges, one for each direction. Half-edge 2e runs along edge e, and 2e + 1 against it,
// so `half ^ 1` is the opposite one. A half-edge borders the face on its left, and its tail is the node that
// it leaves.
KERNEL_FN uint32_t half_tail(const Edge *edges, uint32_t half) {
    return half & 1 ? edges[half / 2].to : edges[half / 2].from;
}

KERNEL_FN Spot half_start(const Edge *edges, uint32_t half) {
    return half & 1 ? edges[half / 2].b : edges[half / 2].a;
}

KERNEL_FN Spot half_end(const Edge *edges, uint32_t half) {
    return half_start(edges, half ^ 1);
}

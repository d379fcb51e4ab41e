// Makes a planar graph of edges that may cross, touch, overlap and repeat, by snap rounding.
//
// An edge is cut where another crosses it, at the nearest whole centimetre, and at every node whose square
// centimetre it runs through. A cut bends it a little, which may call for more, so this repeats until there
// are none. Then the nodes at each place become one, and so do the edges between each pair. All the tests
// are in whole numbers.
#pragma once

#include "kernels/road/edge_grid.h"

#define CUT_EDGE_SHIFT 31 // in a cut's key. Its distance along the edge, and then across it, lie below

typedef struct {
    uint32_t edge;
    Spot at;
    uint32_t marks; // of its node
} Cut;

typedef struct {
    uint64_t cuts;
    uint32_t most_in_cell;
} WeldCounters;

typedef struct {
    Graph graph;
    EdgeGrid grid;
    WeldCounters *counters;
    uint8_t *is_fragile; // for each edge
    Cut *cuts;           // in no fixed order. If there are more than `cut_room` they are only counted
    uint32_t cut_room, cut_count;
    uint64_t *keys;
    uint32_t *order;   // of the cuts or the nodes, by their keys
    Graph cut;         // a copy of the graph, with room for a node and an edge for each cut
    uint32_t *leaders; // for each node, the one that stands for all at its place
} WeldArgs;

KERNEL_DECLARE(weld_measure_crowding, WeldArgs); // for each cell of the grid
KERNEL_DECLARE(weld_find_cuts, WeldArgs);        // for each edge
KERNEL_DECLARE(weld_flag_fragile, WeldArgs);     // for each edge, once there are no cuts
KERNEL_DECLARE(weld_key_cuts, WeldArgs);         // for each cut, like the next
KERNEL_DECLARE(weld_make_cuts, WeldArgs);

KERNEL_DECLARE(weld_key_nodes, WeldArgs); // for each node, like the next
KERNEL_DECLARE(weld_merge_nodes, WeldArgs);
KERNEL_DECLARE(weld_follow_leaders, WeldArgs); // for each edge
KERNEL_DECLARE(weld_drop_doubles, WeldArgs);   // for each edge of the sorted graph

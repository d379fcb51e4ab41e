// Gives a grown graph its final ids, which depend on its shape alone.
#pragma once

#include "kernels/road/graph.h"

// Nodes are put in order of place, and edges in order of their nodes. Pruned edges are dropped, and so are
// nodes that have no edge left.
typedef struct {
    Graph graph, sorted;
    Spot size;
    uint8_t *node_is_used, *edge_is_used;
    uint32_t *order; // the old ids in their new order
    uint64_t *keys;
    uint32_t *new_node_ids;
} SortArgs;

KERNEL_DECLARE(road_mark_used, SortArgs); // for each old edge
KERNEL_DECLARE(road_key_nodes, SortArgs); // for each node that stays, like the next
KERNEL_DECLARE(road_move_nodes, SortArgs);
KERNEL_DECLARE(road_key_edges, SortArgs); // for each edge that stays, like the next
KERNEL_DECLARE(road_move_edges, SortArgs);

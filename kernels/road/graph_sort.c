#include "kernels/road/graph_sort.h"

KERNEL(road_mark_used, SortArgs) {
    const Edge *edge = &a->graph.edges[i];
    a->edge_is_used[i] = !(edge->flags & EDGE_PRUNED);
    if (a->edge_is_used[i])
        a->node_is_used[edge->from] = a->node_is_used[edge->to] = 1;
}

KERNEL(road_key_nodes, SortArgs) {
    Spot at = a->graph.nodes[a->order[i]].at;
    a->keys[i] = (uint64_t)at.y << bits_needed((uint64_t)a->size.x) | (uint64_t)at.x;
}

KERNEL(road_move_nodes, SortArgs) {
    a->sorted.nodes[i] = a->graph.nodes[a->order[i]];
    a->sorted.nodes[i].marks &= ~(uint32_t)NODE_STRANDED; // what one stage has kept, no later one prunes
    a->new_node_ids[a->order[i]] = i;
}

KERNEL(road_key_edges, SortArgs) {
    const Edge *edge = &a->graph.edges[a->order[i]];
    uint64_t from = a->new_node_ids[edge->from], to = a->new_node_ids[edge->to];
    a->keys[i] = MIN(from, to) << bits_needed(a->sorted.node_count) | MAX(from, to);
}

KERNEL(road_move_edges, SortArgs) {
    int bits = bits_needed(a->sorted.node_count);
    Edge edge = a->graph.edges[a->order[i]];
    edge.from = (uint32_t)(a->keys[i] >> bits);
    edge.to = (uint32_t)(a->keys[i] - ((uint64_t)edge.from << bits));
    if (edge.flags & EDGE_EXISTING && !spot_equal(edge.a, a->sorted.nodes[edge.from].at))
        edge.flags ^= EDGE_BACKWARD;
    edge.a = a->sorted.nodes[edge.from].at;
    edge.b = a->sorted.nodes[edge.to].at;
    a->sorted.edges[i] = edge;
}

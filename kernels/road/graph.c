#include "kernels/road/graph.h"

KERNEL(road_index_edges, IndexArgs) {
    grid_insert(&a->grid, i, a->graph.edges[i].a, a->graph.edges[i].b);
}

KERNEL_FN bool is_inside_chain(const Node *node) {
    return node->degree == 2 && node->born_of != ROAD_NONE;
}

// Each stub is walked by its own end alone, and only flags are written, so the walks cannot meet.
KERNEL(road_prune_stubs, PruneArgs) {
    const Node *nodes = a->graph.nodes, *end = &nodes[i], *node = end;
    if (end->degree != 1 || !end->stranded || end->born_of == ROAD_NONE)
        return;
    double length = 0;
    do {
        const Edge *edge = &a->graph.edges[node->born_of];
        length += spot_distance(edge->a, edge->b);
        node = &nodes[edge->from];
    } while (is_inside_chain(node) && length <= a->longest);
    // The arms of a spawn point stay: on a small island they are all there is.
    if (length > a->longest || node->born_of == ROAD_NONE)
        return;
    for (const Node *junction = node; end != junction; end = &nodes[a->graph.edges[end->born_of].from])
        a->graph.edges[end->born_of].flags |= EDGE_PRUNED;
}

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
    a->sorted.nodes[i].born_of = ROAD_NONE;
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
    edge.a = a->sorted.nodes[edge.from].at;
    edge.b = a->sorted.nodes[edge.to].at;
    a->sorted.edges[i] = edge;
}

#include "kernels/road/prune.h"

KERNEL_FN bool is_inside_chain(const Node *node) {
    return node->degree == 2 && node->born_of != ROAD_NONE;
}

// Each stub is walked by one thread, from its dead end, and only the flags of its own edges are written. So
// the walks cannot affect each other.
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
    // Highways that come straight from a spawn point are kept, since on a small island they are all there is.
    if (length > a->longest || node->born_of == ROAD_NONE)
        return;
    for (const Node *junction = node; end != junction; end = &nodes[a->graph.edges[end->born_of].from])
        a->graph.edges[end->born_of].flags |= EDGE_PRUNED;
}

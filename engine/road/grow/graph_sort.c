// Drives the kernels of kernels/road/graph_sort.h.
#include "engine/road/grow/stages.h"

#include "kernels/road/graph_sort.h"
#include "kernels/runtime/primitives.h"

Graph road_sort_graph(Context *context, Graph graph, Spot size) {
    SortArgs args = {.graph = graph, .size = size};
    args.sorted.nodes = CONTEXT_NEW(context, Node, graph.node_count);
    args.sorted.edges = CONTEXT_NEW(context, Edge, graph.edge_count);
    uint64_t mark = context_mark(context);
    args.node_is_used = CONTEXT_NEW_ZEROED(context, uint8_t, graph.node_count);
    args.edge_is_used = CONTEXT_NEW(context, uint8_t, graph.edge_count);
    args.order = CONTEXT_NEW(context, uint32_t, MAX(graph.node_count, graph.edge_count));
    args.keys = CONTEXT_NEW(context, uint64_t, MAX(graph.node_count, graph.edge_count));
    args.new_node_ids = CONTEXT_NEW(context, uint32_t, graph.node_count);
    road_mark_used(context, graph.edge_count, &args);

    uint32_t nodes = primitive_compact(context, args.node_is_used, graph.node_count, args.order);
    args.sorted.node_count = nodes;
    road_key_nodes(context, nodes, &args);
    primitive_sort(context, args.keys, args.order, nodes, bits_needed(size.x) + bits_needed(size.y));
    road_move_nodes(context, nodes, &args);

    uint32_t edges = primitive_compact(context, args.edge_is_used, graph.edge_count, args.order);
    args.sorted.edge_count = edges;
    road_key_edges(context, edges, &args);
    primitive_sort(context, args.keys, args.order, edges, 2 * bits_needed(nodes));
    road_move_edges(context, edges, &args);

    context_release(context, mark);
    context_free(context, graph.nodes);
    context_free(context, graph.edges);
    return args.sorted;
}

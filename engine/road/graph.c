// Indexes a graph, and gives its nodes and edges their final order.
#include "engine/road/stages.h"

#include "kernels/primitives.h"

GridShape road_grid_shape(Spot size, double cell_metres, double most) {
    double cell = MAX(cell_metres * 100, sqrt((double)size.x * size.y / most));
    return (GridShape){(int32_t)((size.x - 1) / cell) + 1, (int32_t)((size.y - 1) / cell) + 1,
                       (uint64_t)(4294967296.0 / cell)};
}

void road_free_index(Context *context, EdgeGrid *grid) {
    context_free(context, grid->cells);
    context_free(context, grid->spills);
    context_free(context, grid->spill_count);
    *grid = (EdgeGrid){0};
}

EdgeGrid road_index_graph(Context *context, Graph graph, Spot size, double cell_metres,
                          uint32_t spill_capacity) {
    GridShape shape = road_grid_shape(size, cell_metres, ROAD_MAX_INDEX_CELLS);
    for (;;) {
        IndexArgs args = {graph, {.columns = shape.columns, .rows = shape.rows, .scale = shape.scale}};
        args.grid.cells = CONTEXT_NEW_ZEROED(context, GridCell, (size_t)shape.columns * shape.rows);
        args.grid.spills = CONTEXT_NEW(context, GridSpill, spill_capacity);
        args.grid.spill_count = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
        args.grid.spill_capacity = spill_capacity;
        road_index_edges(context, graph.edge_count, &args);
        uint32_t spilled;
        context_download(context, &spilled, args.grid.spill_count, sizeof spilled);
        if (spilled <= spill_capacity)
            return args.grid;
        road_free_index(context, &args.grid);
        spill_capacity = 2 * spilled;
    }
}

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

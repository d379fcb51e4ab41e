// Drives kernels/steer/weld.h.
#include "engine/road/steer/steering.h"

#include "kernels/runtime/primitives.h"
#include "kernels/steer/weld.h"

#define MOST_ROUNDS 32    // real networks take two or three
#define MOST_IN_CELL 2000 // edges; the work grows with the square of this
#define FIRST_CUT_ROOM 4096

static void refuse_too_many(RoadWork *work) {
    context_fail(
        work->context, STATUS_TOO_LARGE,
        "params.existing_roads has more edges than max_edges (%lld), once they are cut where they cross",
        (long long)work->params->max_edges);
}

static WeldCounters read_counters(Context *context, const WeldArgs *args) {
    WeldCounters counters;
    context_download(context, &counters, args->counters, sizeof counters);
    return counters;
}

static void index_edges(RoadWork *work, WeldArgs *args) {
    Context *context = work->context;
    GridShape shape = road_weld_shape(work->params);
    args->grid = road_index_graph(context, args->graph, shape, args->graph.edge_count);
    args->counters = CONTEXT_NEW_ZEROED(context, WeldCounters, 1);
    weld_measure_crowding(context, grid_shape_cells(shape), args);
    if (read_counters(context, args).most_in_cell > MOST_IN_CELL)
        context_fail(
            context, STATUS_TOO_LARGE,
            "params.existing_roads has more than %d pieces of road in a square of %.0f m, which is the limit",
            MOST_IN_CELL, work->params->world_width / shape.columns);
}

// Searches again if the cuts did not fit.
static void find_cuts(RoadWork *work, WeldArgs *args) {
    Context *context = work->context;
    for (uint64_t room = FIRST_CUT_ROOM; context_ok(context); room = args->cut_count) {
        args->cut_room = (uint32_t)room;
        args->cuts = CONTEXT_NEW(context, Cut, room);
        context_fill(context, args->counters, 0, sizeof(WeldCounters));
        weld_find_cuts(context, args->graph.edge_count, args);
        uint64_t found = read_counters(context, args).cuts;
        if (args->graph.edge_count + found > ROAD_MAX_EDGES)
            refuse_too_many(work);
        args->cut_count = context_ok(context) ? (uint32_t)found : 0;
        if (found <= room)
            return;
    }
}

static void make_cuts(Context *context, WeldArgs *args) {
    Graph graph = args->graph;
    args->keys = CONTEXT_NEW(context, uint64_t, args->cut_count);
    args->order = CONTEXT_NEW(context, uint32_t, args->cut_count);
    weld_key_cuts(context, args->cut_count, args);
    primitive_sort(context, args->keys, args->order, args->cut_count,
                   CUT_EDGE_SHIFT + bits_needed(graph.edge_count));
    args->cut = (Graph){CONTEXT_NEW(context, Node, graph.node_count + args->cut_count),
                        CONTEXT_NEW(context, Edge, graph.edge_count + args->cut_count),
                        graph.node_count + args->cut_count, graph.edge_count + args->cut_count};
    context_copy(context, args->cut.nodes, graph.nodes, graph.node_count * sizeof(Node));
    context_copy(context, args->cut.edges, graph.edges, graph.edge_count * sizeof(Edge));
    weld_make_cuts(context, args->cut_count, args);
    const void *blocks[] = {args->keys, args->order, graph.nodes, graph.edges};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(context, blocks[i]);
    args->graph = args->cut;
}

// Returns whether it made any cut.
static bool cut_once(RoadWork *work, Graph *graph) {
    Context *context = work->context;
    WeldArgs args = {*graph, .is_fragile = CONTEXT_NEW(context, uint8_t, graph->edge_count)};
    index_edges(work, &args);
    find_cuts(work, &args);
    road_free_index(context, &args.grid);
    if (args.cut_count > 0)
        make_cuts(context, &args);
    else
        weld_flag_fragile(context, graph->edge_count, &args);
    context_free(context, args.is_fragile);
    context_free(context, args.cuts);
    context_free(context, args.counters);
    *graph = args.graph;
    return args.cut_count > 0;
}

static void merge_nodes(Context *context, Graph graph, Spot size) {
    uint64_t mark = context_mark(context);
    WeldArgs args = {graph, .keys = CONTEXT_NEW(context, uint64_t, graph.node_count)};
    args.order = CONTEXT_NEW(context, uint32_t, graph.node_count);
    args.leaders = CONTEXT_NEW(context, uint32_t, graph.node_count);
    weld_key_nodes(context, graph.node_count, &args);
    primitive_sort(context, args.keys, args.order, graph.node_count, bits_needed(spot_key(size)));
    weld_merge_nodes(context, graph.node_count, &args);
    weld_follow_leaders(context, graph.edge_count, &args);
    context_release(context, mark);
}

Graph road_weld(RoadWork *work, Graph graph) {
    Context *context = work->context;
    Spot size = work->ground.size;
    for (int round = 1; cut_once(work, &graph); round++)
        if (round == MOST_ROUNDS)
            context_fail(context, STATUS_INVALID,
                         "params.existing_roads has too many lines within a few centimetres of each other to "
                         "tell apart");
    merge_nodes(context, graph, size);
    graph = road_sort_graph(context, graph, size);
    weld_drop_doubles(context, graph.edge_count, &(WeldArgs){graph});
    graph = road_sort_graph(context, graph, size);
    if (graph.edge_count > work->params->max_edges)
        refuse_too_many(work);
    return graph;
}

// Drives the kernels of kernels/road/cells.h and districts.h.
#include "engine/road/grow/stages.h"

#include "kernels/runtime/primitives.h"

#define INFILL_BLOCKS 6 // a block between existing streets gets more if it has room for so many

static CellArgs measure_faces(RoadWork *work, Graph graph) {
    Context *context = work->context;
    CellArgs args = {graph, road_find_faces(context, graph), work->params->min_block_area};
    args.cells = CONTEXT_NEW(context, Cell, args.faces.count);
    args.outline_starts = CONTEXT_NEW_ZEROED(context, uint32_t, args.faces.count + 1);
    args.hull_room = CONTEXT_NEW(context, Spot, 2 * (size_t)args.faces.ring_node_count);
    road_measure_cells(context, args.faces.count, &args);
    context_free(context, args.hull_room);
    return args;
}

// Before the streets grow, only existing ones can be in the graph.
static Graph copy_highways(RoadWork *work) {
    Context *context = work->context;
    Graph graph = work->graph;
    CellArgs args = {{CONTEXT_NEW(context, Node, graph.node_count),
                      CONTEXT_NEW(context, Edge, graph.edge_count), graph.node_count, graph.edge_count}};
    context_copy(context, args.graph.nodes, graph.nodes, graph.node_count * sizeof(Node));
    context_copy(context, args.graph.edges, graph.edges, graph.edge_count * sizeof(Edge));
    road_prune_streets(context, graph.edge_count, &args);
    return road_sort_graph(context, args.graph, work->ground.size);
}

void road_store_cells(RoadWork *work) {
    Context *context = work->context;
    CellArgs args = measure_faces(work, road_has_existing_streets(work) ? copy_highways(work) : work->graph);
    size_t cells = args.faces.count, corners = primitive_scan(context, args.outline_starts, cells + 1);
    args.outlines = CONTEXT_NEW(context, double, 2 * corners);
    road_outline_cells(context, cells, &args);
    // The faces are those of the work's own graph only if it has no streets.
    if (args.graph.edge_count == work->graph.edge_count) {
        args.graph = work->graph;
        road_mark_small_cells(context, 2 * (size_t)args.graph.edge_count, &args);
    }
    road_free_faces(context, &args.faces);

    result_take(work->result, context, "cells", ARRAY_F64, cells, 4, args.cells);
    result_take(work->result, context, "cell_starts", ARRAY_U32, cells + 1, 0, args.outline_starts);
    result_take(work->result, context, "cell_corners", ARRAY_F64, corners, 2, args.outlines);
}

Sowing road_sow_neighbourhoods(RoadWork *work) {
    Context *context = work->context;
    size_t halves = 2 * (size_t)work->graph.edge_count;
    DistrictArgs args = {work->rules,
                         work->ground,
                         work->graph,
                         .places = work->places,
                         .unsteered_people = work->unsteered_people,
                         .road_towns = work->road_towns};
    float block = work->rules.street_length * work->rules.street_length;
    args.least_infill =
        work->ground.maps[MAP_SITE].pixels ? block : MAX(INFILL_BLOCKS * block, work->rules.min_cell_area);
    args.districts = CONTEXT_NEW(context, District, halves);
    args.seeds = CONTEXT_NEW(context, Tip, halves);

    uint64_t mark = context_mark(context);
    CellArgs measured = measure_faces(work, work->graph);
    args.face_of = measured.faces.face_of;
    args.neighbourhoods = measured.cells;
    args.towns = context_alloc_filled(context, measured.faces.count, sizeof(uint32_t), 0xff);
    args.borders = CONTEXT_NEW_ZEROED(context, uint32_t, measured.faces.count);
    args.seed_count = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
    road_survey_neighbourhoods(context, halves, &args);
    road_sow_streets(context, halves, &args);
    Sowing sowing = {args.districts, args.seeds, 0};
    context_download(context, &sowing.seed_count, args.seed_count, sizeof sowing.seed_count);
    context_release(context, mark);
    return sowing;
}

// Drives the kernels of kernels/road/districts.h.
#include "engine/road/grow/stages.h"

#include "kernels/runtime/primitives.h"

DistrictArgs road_find_cells(RoadWork *work, bool sows) {
    Context *context = work->context;
    DistrictArgs args = {work->rules, work->ground, work->graph, road_find_faces(context, work->graph),
                         .places = work->places};
    size_t cells = args.faces.count, halves = sows ? 2 * (size_t)work->graph.edge_count : 0;
    args.cells = CONTEXT_NEW(context, Cell, cells);
    args.outline_starts = CONTEXT_NEW_ZEROED(context, uint32_t, cells + 1);
    args.hull_room = CONTEXT_NEW(context, Spot, 2 * (size_t)args.faces.ring_node_count);
    road_measure_cells(context, cells, &args);
    size_t corners = primitive_scan(context, args.outline_starts, cells + 1);
    args.outlines = CONTEXT_NEW(context, double, 2 * corners);
    road_outline_cells(context, cells, &args);

    args.cell_towns = context_alloc_filled(context, cells, sizeof(uint32_t), 0xff);
    args.districts = CONTEXT_NEW(context, District, halves);
    args.seeds = CONTEXT_NEW(context, Tip, halves);
    args.seed_count = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
    road_find_cell_towns(context, halves, &args);
    road_sow_streets(context, halves, &args);
    road_free_faces(context, &args.faces);
    context_free(context, args.hull_room);

    result_take(work->result, context, "cells", ARRAY_F64, cells, 4, args.cells);
    result_take(work->result, context, "cell_starts", ARRAY_U32, cells + 1, 0, args.outline_starts);
    result_take(work->result, context, "cell_corners", ARRAY_F64, corners, 2, args.outlines);
    return args;
}

// Drives the kernel of kernels/road/edge_grid.h.
#include "engine/road/grow/stages.h"

void road_free_index(Context *context, EdgeGrid *grid) {
    context_free(context, grid->cells);
    context_free(context, grid->spills);
    context_free(context, grid->spill_count);
    *grid = (EdgeGrid){0};
}

EdgeGrid road_index_graph(Context *context, Graph graph, GridShape shape, uint32_t spill_capacity) {
    for (;;) {
        IndexArgs args = {graph, {.columns = shape.columns, .rows = shape.rows, .scale = shape.scale}};
        args.grid.cells = CONTEXT_NEW_ZEROED(context, GridCell, grid_shape_cells(shape));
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

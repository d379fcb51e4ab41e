// Drives the kernels of kernels/road/ramps.h.
#include "engine/road/grow/stages.h"

#include "kernels/road/ramps.h"

#define PASSES_BETWEEN_LOOKS 4
#define VERY_LOW_BYTE 0x80

// An earlier job's nodes must keep their heights, so a bridge that mends its highway stays low.
void road_raise_bridges(RoadWork *work) {
    Context *context = work->context;
    Graph graph = work->graph;
    if (road_has_earlier_job(work) || !work->ground.maps[MAP_WATER].pixels)
        return;
    uint64_t mark = context_mark(context);
    RampArgs args = {work->ground, graph, work->rules.max_grade,
                     context_alloc_filled(context, graph.node_count, sizeof(int32_t), VERY_LOW_BYTE),
                     CONTEXT_NEW(context, uint32_t, 1)};
    road_lift_bridges(context, graph.edge_count, &args);
    for (uint32_t changed = 1; changed;) {
        for (int pass = 0; pass < PASSES_BETWEEN_LOOKS; pass++) {
            context_fill(context, args.changed, 0, sizeof changed);
            road_extend_ramps(context, 2 * (size_t)graph.edge_count, &args);
        }
        context_download(context, &changed, args.changed, sizeof changed);
    }
    road_mount_ramps(context, graph.node_count, &args);
    context_release(context, mark);
}

// Makes the existing roads the graph that growth starts from. Drives kernels/steer/existing.h.
#include "engine/road/steer/steering.h"

#include "kernels/steer/existing.h"

static Graph lay_segments(RoadWork *work, ExistingArgs args) {
    Context *context = work->context;
    const ExistingRoads *existing = &work->inputs->existing;
    uint32_t count = (uint32_t)existing->segment_count;
    args.graph = (Graph){CONTEXT_NEW(context, Node, 2 * (size_t)count), CONTEXT_NEW(context, Edge, count),
                         2 * count, count};
    args.segments = context_import(context, existing->segments, count * sizeof(GivenSegment));
    existing_lay_segments(context, count, &args);
    context_free(context, args.segments);
    return args.graph;
}

// Rings and spokes are drawn about the place that a road belongs to, so on a site all belong to its middle.
// Roads that no place reaches belong to the last.
static uint32_t *begin_road_towns(RoadWork *work, bool *is_settled) {
    *is_settled = work->place_count == 0 || (work->site.pixels && work->rules.pattern == PATTERN_RADIAL);
    if (*is_settled) {
        Spot centre =
            work->site.pixels ? road_site_centre(work) : spot_between(spot(0, 0), work->ground.size);
        road_add_places(work, &(Place){centre, 0}, 1);
    }
    size_t count = work->inputs->existing.road_count;
    uint32_t *towns = CONTEXT_NEW_HOST(work->context, uint32_t, count),
             *copy = CONTEXT_NEW(work->context, uint32_t, count);
    for (size_t i = 0; towns && i < count; i++)
        towns[i] = work->place_count - 1;
    context_upload(work->context, copy, towns, count * sizeof *towns);
    context_free(work->context, towns);
    return copy;
}

void road_take_existing(RoadWork *work) {
    Context *context = work->context;
    if (work->inputs->existing.kind == EXISTING_NONE)
        return;
    ExistingArgs args = {work->rules, work->ground, .settings = work->settings};
    args.graph = road_weld(work, road_has_earlier_job(work) ? road_keep_earlier_roads(work)
                                                            : lay_segments(work, args));
    bool is_settled;
    work->road_towns = begin_road_towns(work, &is_settled);
    args.road_towns = is_settled ? NULL : work->road_towns;
    existing_mark_nodes(context, 2 * (size_t)args.graph.edge_count, &args);
    if (!road_has_earlier_job(work))
        existing_lay_nodes(context, args.graph.node_count, &args);
    work->graph = args.graph;
    work->existing_edges = args.graph.edge_count;
}

void road_store_existing(RoadWork *work, const Faces *faces) {
    Context *context = work->context;
    const ExistingRoads *existing = &work->inputs->existing;
    if (existing->kind == EXISTING_NONE)
        return;
    Graph graph = work->graph;
    ExistingArgs args = {.graph = graph, .next = faces->next};
    args.junctions = CONTEXT_NEW_ZEROED(context, uint8_t, graph.node_count);
    args.edge_roads = CONTEXT_NEW(context, uint32_t, graph.edge_count);
    existing_export(context, 2 * (size_t)graph.edge_count, &args);
    result_take(work->result, context, "node_junctions", ARRAY_U8, graph.node_count, 0, args.junctions);
    result_take(work->result, context, "edge_roads", ARRAY_U32, graph.edge_count, 0, args.edge_roads);
    result_copy(work->result, context, "given_roads", ARRAY_U32, existing->road_count,
                sizeof(GivenRoad) / sizeof(uint32_t), existing->roads);
    result_copy(work->result, context, "given_names", ARRAY_U8, existing->names_size, 0, existing->names);
}

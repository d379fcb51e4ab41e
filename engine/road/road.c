#include "engine/road/road.h"

#include "engine/road/grow/stages.h"

static void warn_of_outcome(const RoadWork *work, uint32_t highways) {
    if (work->is_full)
        context_warn(work->context, "max_edges_reached", "growth stopped at max_edges (%lld)",
                     (long long)work->params->max_edges);
    else if (work->graph.edge_count == 0)
        context_warn(
            work->context, "no_room",
            "there is no room for a road: the world is too small, too steep, or all water or blockade");
    else if (work->graph.edge_count == highways && work->params->max_street_derivation > 0)
        context_warn(work->context, "no_streets",
                     "no street grew: there are too few people, or no room, beside the highways");
}

void road_generate(Context *context, const RoadParams *params, const RoadInputs *inputs, Result *result) {
    RoadWork work = {.context = context, .params = params, .result = result, .rules = road_rules(params)};
    context_progress(context, "ground", 0);
    road_prepare_ground(&work, inputs);
    road_settle_places(&work, inputs);
    road_plant_woods(&work, inputs);

    context_progress(context, "highways", 0.1);
    road_grow_highways(&work);
    uint32_t highways = work.graph.edge_count, seeds;

    context_progress(context, "cells", 0.25);
    DistrictArgs cells = road_find_cells(&work, params->max_street_derivation > 0 && !work.is_full);
    context_download(context, &seeds, cells.seed_count, sizeof seeds);
    if (seeds > 0 && context_progress(context, "streets", 0.3))
        road_grow_streets(&work, cells.districts, cells.seeds, seeds);
    warn_of_outcome(&work, highways);

    context_progress(context, "blocks", 0.85);
    road_store_city(&work, road_find_faces(context, work.graph));
    road_store_ground(&work);
}

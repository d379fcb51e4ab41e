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

// Returns whether there is any point in the stage, which runs on from the last one to `last_fraction` of the
// job.
static bool begin_stage(RoadWork *work, const char *stage, double last_fraction) {
    work->stage = stage;
    work->first_fraction = work->last_fraction;
    work->last_fraction = last_fraction;
    return road_report(work, 0) && !work->is_full;
}

static void grow_highways(RoadWork *work) {
    begin_stage(work, "highways", 0.2);
    Terrain terrain = road_survey_terrain(work);
    road_join_towns(work, terrain);
    road_sum_main_roads(work);
    if (begin_stage(work, "highways", 0.25))
        road_grow_highways(work);
    if (begin_stage(work, "highways", 0.4))
        road_join_villages(work, terrain);
    road_free_terrain(work->context, &terrain);
}

static void grow_streets(RoadWork *work) {
    if (begin_stage(work, "streets", 0.5))
        road_grow_collectors(work);
    if (begin_stage(work, "streets", 0.85))
        road_grow_streets(work, road_sow_neighbourhoods(work));
}

void road_generate(Context *context, const RoadParams *params, const RoadInputs *inputs, Result *result) {
    RoadWork work = {.context = context, .params = params, .result = result, .rules = road_rules(params)};
    work.rules.has_farms = !inputs->maps[MAP_POPULATION].pixels;
    begin_stage(&work, "ground", 0.1);
    road_prepare_ground(&work, inputs);
    road_settle_places(&work, inputs);
    road_plant_woods(&work);

    grow_highways(&work);
    uint32_t highways = work.graph.edge_count;
    begin_stage(&work, "cells", 0.42);
    road_store_cells(&work);
    if (params->max_street_derivation > 0)
        grow_streets(&work);
    warn_of_outcome(&work, highways);

    context_progress(context, "blocks", 0.85);
    road_store_city(&work, road_find_faces(context, work.graph));
    road_store_ground(&work);
}

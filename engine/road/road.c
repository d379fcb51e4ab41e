#include "engine/road/road.h"

#include "engine/road/steer/steering.h"

static void warn_of_outcome(const RoadWork *work, uint32_t highways) {
    bool stays_whole = road_has_earlier_job(work) && !work->site.pixels;
    if (work->is_full)
        context_warn(work->context, "max_edges_reached", "growth stopped at max_edges (%lld)",
                     (long long)work->params->max_edges);
    else if (work->graph.edge_count == 0)
        context_warn(
            work->context, "no_room",
            "there is no room for a road: the world is too small, too steep, or all water or blockade");
    else if (work->graph.edge_count > highways || work->params->max_street_derivation == 0 || stays_whole)
        return;
    else if (work->site.pixels && work->existing_edges > 0)
        context_warn(
            work->context, "no_streets",
            "no street grew: the site must reach a road that can be joined, and have people and room");
    else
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

// The ground and its people. Edits come last, so that they change nothing but what they cover.
static void prepare_land(RoadWork *work) {
    begin_stage(work, "ground", 0.1);
    road_prepare_ground(work);
    if (road_steers_places(work))
        road_settle_steered_places(work);
    else
        road_settle_places(work);
    road_plant_woods(work);
    work->unsteered_people = work->ground.maps[MAP_POPULATION];
    road_draw_people_to_lines(work);
    road_paint_ground(work);
    road_lay_site(work);
    if (!road_has_town(work) && (work->inputs->dab_count > 0 || work->site.pixels))
        road_move_places_ashore(work, 0);
    uint32_t unpainted = work->place_count;
    road_found_painted_places(work);
    if (work->place_count > unpainted)
        road_move_places_ashore(work, unpainted);
    work->painted_places = (PlaceRange){unpainted, work->place_count};
    work->settings = road_find_settings(work);
    road_store_places(work);
}

// The places that edits have made are left out, so that all this grows as it would without them.
static void grow_from_places(RoadWork *work, RouteTerrain terrain) {
    uint32_t unpainted = work->painted_places.first;
    road_join_towns(work, terrain, unpainted);
    road_sum_main_roads(work);
    if (begin_stage(work, "highways", 0.25))
        road_grow_highways(work, (PlaceRange){0, unpainted}, true);
    if (begin_stage(work, "highways", 0.4))
        road_join_villages(work, terrain, unpainted);
}

// A real town's places are joined already, and an earlier job's highways are all that it needs.
static void grow_from_town(RoadWork *work) {
    road_sum_main_roads(work);
    if (!road_has_earlier_job(work) && begin_stage(work, "highways", 0.4))
        road_grow_highways(work, (PlaceRange){0}, true);
}

static void grow_highways(RoadWork *work) {
    begin_stage(work, "highways", 0.2);
    road_take_existing(work);
    bool has_routes = !road_has_town(work) || road_has_painted_places(work) || work->cut_count > 0;
    RouteTerrain terrain = has_routes ? road_survey_terrain(work) : (RouteTerrain){0};
    if (road_has_town(work))
        grow_from_town(work);
    else
        grow_from_places(work, terrain);
    if (road_has_painted_places(work) && !work->is_full) {
        road_join_painted_places(work, terrain);
        road_grow_highways(work, work->painted_places, false);
    }
    if (work->cut_count > 0)
        road_mend_highways(work, terrain);
    road_free_terrain(work->context, &terrain);
}

static void grow_streets(RoadWork *work) {
    if (begin_stage(work, "streets", 0.5))
        road_grow_collectors(work);
    if (begin_stage(work, "streets", 0.85))
        road_grow_streets(work, road_sow_neighbourhoods(work));
}

void road_generate(Context *context, const RoadParams *params, const RoadInputs *inputs, Result *result) {
    RoadWork work = {.context = context,
                     .params = params,
                     .inputs = inputs,
                     .result = result,
                     .rules = road_rules(params)};
    work.gauge =
        road_has_earlier_job(&work) ? (float)inputs->existing.city.street_length : work.rules.street_length;
    work.land_seed = road_has_earlier_job(&work) ? inputs->existing.city.seed : work.rules.seed;
    work.rules.has_farms = !inputs->maps[MAP_POPULATION].pixels && !road_has_town(&work);
    prepare_land(&work);
    grow_highways(&work);
    uint32_t highways = work.graph.edge_count;
    begin_stage(&work, "cells", 0.42);
    road_store_cells(&work);
    if (params->max_street_derivation > 0)
        grow_streets(&work);
    warn_of_outcome(&work, highways);
    road_raise_bridges(&work);

    context_progress(context, "blocks", 0.85);
    road_store_city(&work, road_find_faces(context, work.graph));
    road_store_ground(&work);
}

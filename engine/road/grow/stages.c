// The stages of growth. Each plants its first tips, runs them, and tidies what they have built.
#include "engine/road/estimate.h"
#include "engine/road/grow/growth.h"
#include "kernels/road/buds.h"
#include "kernels/road/tidy.h"
#include "kernels/runtime/primitives.h"

// The longest stub that is pruned, as a share of the spacing of its kind of road.
#define HIGHWAY_STUB 1.1F
#define COLLECTOR_STUB 0.7F
#define STREET_STUB 0.45F

#define EDGES_PER_LINK 40 // a guess, for the first room that routes are given

static void attach_edges(RoadGrowth *growth, TidyArgs *args) {
    road_detach_nodes(growth->context, args->graph.node_count, args);
    road_attach_halves(growth->context, 2 * (size_t)args->graph.edge_count, args);
}

static void round_corners(RoadGrowth *growth, TidyArgs *args) {
    Context *context = growth->context;
    size_t nodes = args->graph.node_count;
    args->grid = growth->args.grid;
    args->rounds_highways = stage_builds_highways(growth->args.stage);
    args->pieces = CONTEXT_NEW_ZEROED(context, uint32_t, nodes + 1);
    args->curves = CONTEXT_NEW(context, Curve, nodes);
    road_plan_curves(context, nodes, args);
    uint32_t added = primitive_scan(context, args->pieces, nodes + 1);
    if (added > 0 && (int64_t)args->graph.edge_count + added <= growth->work->params->max_edges) {
        args->graph = growth_graph(growth, added);
        road_build_curves(context, nodes, args);
        growth->counters.nodes += added;
        growth->counters.edges += added;
        args->graph = growth_graph(growth, 0);
        attach_edges(growth, args);
    }
    context_free(context, args->pieces);
    context_free(context, args->curves);
}

// A graph that `max_edges` has cut short is left as it is, since its stubs are roads that were still growing.
static void tidy(RoadGrowth *growth, float longest_stub) {
    Context *context = growth->context;
    GrowthStage stage = growth->args.stage;
    if (growth->work->is_full)
        return;
    TidyArgs args = {growth->args.rules, growth->args.ground, growth_graph(growth, 0),
                     .longest_stub = longest_stub};
    // On a small island the arms of a place are all the highways there are.
    args.keeps_arms = stage == STAGE_HIGHWAYS;
    size_t nodes = args.graph.node_count;
    args.halves =
        CONTEXT_NEW(context, NodeHalves, stage == STAGE_STREETS ? nodes : (1 + CORNER_MOST_PIECES) * nodes);
    attach_edges(growth, &args);
    // Pruning a fork's two stubs makes a stub of its stem.
    for (int pass = 0; pass < 2; pass++) {
        road_prune_stubs(context, nodes, &args);
        if (pass == 0 || stage != STAGE_STREETS)
            attach_edges(growth, &args);
    }
    if (stage != STAGE_STREETS)
        round_corners(growth, &args);
    context_free(context, args.halves);
}

static void finish(RoadGrowth *growth, float longest_stub) {
    growth_run(growth);
    tidy(growth, longest_stub);
    growth_end(growth);
}

static RoadGrowth highway_growth(const RoadWork *work, GrowthStage stage) {
    return (RoadGrowth){
        .args = {.stage = stage,
                 .max_generations = (uint32_t)work->params->max_highway_derivation,
                 .max_depth = (uint32_t)work->params->max_highway_branch_depth},
        .kind = ROAD_HIGHWAY,
    };
}

static RoadGrowth street_growth(const RoadWork *work, GrowthStage stage) {
    return (RoadGrowth){
        .args = {.stage = stage,
                 .max_generations = (uint32_t)work->params->max_street_derivation,
                 .max_depth = (uint32_t)work->params->max_street_branch_depth},
        .kind = stage == STAGE_STREETS ? ROAD_STREET : ROAD_HIGHWAY,
    };
}

void road_grow_routes(RoadWork *work, LinkArgs *links, uint32_t count) {
    RoadGrowth growth = highway_growth(work, STAGE_ROUTES);
    growth.expected_edges = MIN((double)EDGES_PER_LINK * count, (double)work->params->max_edges);
    growth.args.field = links->field;
    growth_begin(&growth, work, 2 * count, count);
    if (!context_ok(work->context))
        return;
    links->first_node = growth.counters.nodes;
    links->nodes = growth.args.nodes;
    links->tips = tips_of_round(&growth.args, 0, TIPS_WAITING, 0, 2 * count);
    route_plant_links(work->context, count, links);
    growth_count_planted(&growth, 2 * count, count);
    finish(&growth, INFINITY);
}

// Given spawn points all have arms. Otherwise the towns have, and the largest place however small it is.
static BudArgs plan_arms(const RoadWork *work, PlaceRange armed) {
    if (armed.first > 0 || road_has_town(work))
        return (BudArgs){.least_people = TOWN_PEOPLE, .first_place = armed.first, .serves_unreached = true};
    if (work->places_are_given)
        return (BudArgs){.least_people = 0, .trunk_places = armed.end};
    uint32_t largest = armed.end > 0 && work->host_places ? work->host_places[0].population : 0;
    bool is_alone = work->graph.edge_count == 0 || !road_has_exits(work);
    return (BudArgs){.least_people = is_alone ? MIN(largest, TOWN_PEOPLE) : TOWN_PEOPLE,
                     .trunk_places = is_alone};
}

void road_grow_highways(RoadWork *work, PlaceRange armed, bool has_buds) {
    Context *context = work->context;
    uint32_t halves = has_buds ? 2 * work->graph.edge_count : 0;
    BudArgs buds = plan_arms(work, armed);
    buds.road_towns = work->road_towns;
    RoadGrowth growth = highway_growth(work, STAGE_HIGHWAYS);
    growth.expected_edges = road_generous_edges(work->params) / ROAD_EDGES_PER_HIGHWAY_EDGE;
    growth_begin(&growth, work, halves + PLACE_ARMS * armed.end, armed.end);
    GridShape shape = road_served_shape(work->params);
    const uint8_t *served = CONTEXT_NEW_ZEROED(context, uint8_t, grid_shape_cells(shape));
    growth.args.served = raster_over(work->ground.size, served, shape.columns, shape.rows);
    buds.growth = growth.args;
    road_plant_arms(context, armed.end, &buds);
    road_plant_buds(context, halves, &buds);
    finish(&growth, HIGHWAY_STUB * work->rules.branching_distance);
}

void road_grow_collectors(RoadWork *work) {
    uint32_t halves = 2 * work->graph.edge_count;
    RoadGrowth growth = street_growth(work, STAGE_COLLECTORS);
    growth.expected_edges = road_generous_edges(work->params) / ROAD_EDGES_PER_HIGHWAY_EDGE;
    growth_begin(&growth, work, halves, 0);
    road_plant_buds(work->context, halves, &(BudArgs){.growth = growth.args, .road_towns = work->road_towns});
    finish(&growth, COLLECTOR_STUB * work->rules.collector_spacing);
}

void road_grow_streets(RoadWork *work, Sowing sowing) {
    Context *context = work->context;
    RoadGrowth growth = street_growth(work, STAGE_STREETS);
    growth.expected_edges = road_generous_edges(work->params);
    growth.args.districts = sowing.districts;
    growth_begin(&growth, work, sowing.seed_count, 0);
    if (!context_ok(context))
        return;
    context_copy(context, tips_of_round(&growth.args, 0, TIPS_WAITING, 0, sowing.seed_count), sowing.seeds,
                 sowing.seed_count * sizeof(Tip));
    context_free(context, sowing.seeds);
    growth_count_planted(&growth, sowing.seed_count, 0);
    finish(&growth, STREET_STUB * work->rules.street_length);
    context_free(context, sowing.districts);
}

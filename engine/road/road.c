#include "engine/road/road.h"

#include "engine/road/stages.h"
#include "kernels/primitives.h"

static Rules rules_of(const RoadParams *params) {
    double least = 1.5 * params->min_road_length; // what a road that bends or snaps still needs
    double branching = MAX(params->highway_branching_distance, least);
    return (Rules){
        .seed = random_hash((uint64_t)params->seed, 0),
        .pattern = (Pattern)params->pattern,
        .highway_length = (float)CLAMP(params->highway_length, least, branching),
        .branching_distance = (float)branching,
        .first_ray = vec_of_angle(-params->sampling_arc / 2 * MATH_DEGREE),
        .ray_step = vec_of_angle(params->sampling_arc / (GOAL_RAYS - 1) * MATH_DEGREE),
        .min_ray = (float)params->min_sampling_ray_length,
        .max_ray = (float)params->max_sampling_ray_length,
        .min_weight = (float)params->min_sampling_weight,
        .goal_distance = (float)params->goal_distance_threshold,
        .goal_turn = vec_of_angle(params->max_highway_goal_deviation * MATH_DEGREE),
        .street_length = (float)MAX(params->street_length, least),
        .min_cell_area = (float)params->min_block_area,
        .street_delay = (uint32_t)params->street_branching_delay,
        .snap_radius = (float)params->snap_radius,
        .min_length = (float)params->min_road_length,
        .max_bridge = (float)params->max_bridge_length,
        .max_grade = (float)params->max_grade,
        .obstacle_turn = vec_of_angle(params->max_obstacle_deviation_angle * MATH_DEGREE),
        .obstacle_step = vec_of_angle(params->max_obstacle_deviation_angle / OBSTACLE_STEPS * MATH_DEGREE),
    };
}

// Finds and stores the faces of the highways, and if streets are to grow, sows their seeds.
static DistrictArgs find_cells(RoadWork *work, bool sows) {
    Context *context = work->context;
    DistrictArgs args = {work->rules, work->ground, work->graph, road_find_faces(context, work->graph),
                         .towns = work->towns};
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
    RoadWork work = {.context = context, .params = params, .result = result, .rules = rules_of(params)};
    context_progress(context, "ground", 0);
    road_prepare_ground(&work, inputs);
    road_place_towns(&work, inputs);

    context_progress(context, "highways", 0.1);
    road_grow_highways(&work);
    uint32_t highways = work.graph.edge_count, seeds;

    context_progress(context, "cells", 0.25);
    DistrictArgs cells = find_cells(&work, params->max_street_derivation > 0 && !work.is_full);
    context_download(context, &seeds, cells.seed_count, sizeof seeds);
    if (seeds > 0 && context_progress(context, "streets", 0.3))
        road_grow_streets(&work, cells.districts, cells.seeds, seeds);
    warn_of_outcome(&work, highways);

    context_progress(context, "blocks", 0.85);
    road_store_city(&work, road_find_faces(context, work.graph));
    road_store_ground(&work);
}

static double world_area(const RoadParams *params) {
    return params->world_width * params->world_height;
}

double road_expected_edges(const RoadParams *params) {
    Rules rules = rules_of(params);
    double highways = 3.5 / (rules.highway_length * rules.branching_distance);
    double streets =
        params->max_street_derivation > 0 ? 5.0 / (rules.street_length * rules.street_length) : 0;
    return MIN(world_area(params) * (highways + streets) + 100, (double)params->max_edges);
}

static double ground_bytes(const RoadParams *params) {
    return 4 * CLAMP(world_area(params) / (30 * 30), 1e4, ROAD_MAX_GROUND_PIXELS);
}

size_t road_result_bytes(const RoadParams *params) {
    double edges = road_expected_edges(params);
    double lots = params->buildings ? MIN(8 * edges, ROAD_MAX_LOTS) : 0;
    return (size_t)(56 * edges + 180 * lots + ground_bytes(params));
}

size_t road_work_bytes(const RoadParams *params) {
    Rules rules = rules_of(params);
    double finest = MIN(0.33 * rules.street_length, 0.25 * rules.branching_distance);
    finest = MIN(finest, 0.6 * rules.highway_length);
    double cells = world_area(params) / (finest * finest);
    double grids = sizeof(uint64_t) * MIN(cells, ROAD_MAX_CLAIM_CELLS) +
                   sizeof(GridCell) * MIN(cells / 15, ROAD_MAX_INDEX_CELLS);
    return (size_t)(320 * road_expected_edges(params) + grids + 1.5 * ground_bytes(params)) +
           road_result_bytes(params) + (4 << 20);
}

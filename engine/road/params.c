#include "engine/road/params.h"

#include "kernels/math/random.h"

#define BLOCKS_BETWEEN_COLLECTORS 3.7
#define GRID_TILT 10 // degrees; a city's one grid is turned from north by a few times this
#define MOST_GRID_TILTS 3

Rules road_rules(const RoadParams *params) {
    double least = 1.5 * params->min_road_length; // what a road that bends or snaps still needs
    double branching = MAX(params->highway_branching_distance, least);
    uint64_t seed = random_hash((uint64_t)params->seed, 0);
    int tilt = (int)(random_hash(seed, SALT_AXIS) % (2 * MOST_GRID_TILTS + 1)) - MOST_GRID_TILTS;
    return (Rules){
        .seed = seed,
        .axis = vec_of_angle(tilt * GRID_TILT * MATH_DEGREE),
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
        .collector_spacing = (float)(BLOCKS_BETWEEN_COLLECTORS * MAX(params->street_length, least)),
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

double road_longest_segment(const RoadParams *params) {
    const double slack = 1.5; // so that the pieces are about as long as a new highway's
    return slack * road_rules(params).highway_length;
}

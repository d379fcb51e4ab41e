// Grows a city's roads: highways, the cells between them, streets, blocks, and on request buildings.
#pragma once

#include "engine/result.h"
#include "kernels/road/growth.h"

#define ROAD_MAX_EDGES 20000000
#define ROAD_MAX_LOTS 20000000
#define ROAD_MAX_SPAWN_POINTS 10000

// Metres and degrees. api/road/road_params.c says what each one means.
typedef struct {
    int64_t seed;
    double world_width, world_height;
    int pattern;
    double highway_length, highway_branching_distance;
    int64_t max_highway_derivation, max_highway_branch_depth;
    double sampling_arc, min_sampling_ray_length, max_sampling_ray_length, min_sampling_weight;
    double goal_distance_threshold, max_highway_goal_deviation;
    double street_length, min_block_area;
    int64_t max_street_derivation, max_street_branch_depth, street_branching_delay;
    double snap_radius, min_road_length, max_obstacle_deviation_angle, max_bridge_length, max_grade;
    int64_t max_edges;
    bool buildings;
} RoadParams;

// In host memory. Of a map only the pixels, width and height are read.
typedef struct {
    Raster maps[MAP_COUNT];
    const double *spawn_points; // x and y, inside the world; NULL to find them
    size_t spawn_point_count;
} RoadInputs;

// The result's arrays are those of city.h.
void road_generate(Context *context, const RoadParams *params, const RoadInputs *inputs, Result *result);

// A generous guess at the number of edges.
double road_expected_edges(const RoadParams *params);

// Bytes that road_generate takes from the back end, and that its result holds, apart from the inputs.
size_t road_work_bytes(const RoadParams *params);
size_t road_result_bytes(const RoadParams *params);

// What a city is grown from: its parameters, and the maps and spawn points that the user gave.
#pragma once

#include "kernels/road/ground.h"
#include "kernels/road/rules.h"

#define ROAD_MAX_EDGES 20000000
#define ROAD_MAX_LOTS 20000000
#define ROAD_MAX_SPAWN_POINTS 10000

// Metres and degrees. api/types/road/road_params.c says what each one means.
typedef struct {
    int64_t seed;
    double world_width, world_height;
    int pattern;
    bool has_population; // the user gave a map of it
    int landscape;       // a LandscapeKind
    double urban_share;  // NAN for the default
    double highway_length, highway_branching_distance;
    int64_t max_highway_derivation, max_highway_branch_depth;
    double sampling_arc, min_sampling_ray_length, max_sampling_ray_length, min_sampling_weight;
    double goal_distance_threshold, max_highway_goal_deviation;
    double street_length, min_block_area;
    int64_t max_street_derivation, max_street_branch_depth, street_branching_delay;
    double snap_radius, min_road_length, max_obstacle_deviation_angle, max_bridge_length, max_grade;
    int64_t max_edges;
    bool buildings;
    double max_building_height; // NaN for no limit
} RoadParams;

// These are in host memory. Only the pixels, width and height of each map need be set.
typedef struct {
    Raster maps[MAP_COUNT];
    const double *spawn_points; // x and y, inside the world; NULL to find them
    size_t spawn_point_count;
} RoadInputs;

// The parameters as the kernels use them.
Rules road_rules(const RoadParams *params);

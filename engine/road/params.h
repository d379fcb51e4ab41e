// What a city is grown from: its parameters, and the maps and spawn points that the user gave.
#pragma once

#include "kernels/road/city.h"
#include "kernels/road/rules.h"

#define ROAD_MAX_EDGES 20000000
#define ROAD_MAX_LOTS 20000000
#define ROAD_MAX_SPAWN_POINTS 10000
#define ROAD_MAX_STROKES 1000
#define ROAD_MAX_STROKE_POINTS 20000 // of all strokes together
#define ROAD_MAX_BRUSH 5000.0        // metres: a stroke's radius, and how far outside the world it may run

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

typedef enum {
    EXISTING_NONE,
    EXISTING_DRAWN,  // lines that the user drew, on the city that the other parameters would give
    EXISTING_MAPPED, // a real town's, from a file. They count as a map, so no landscape is invented unasked
    EXISTING_JOB,    // an earlier job's, which brings its ground, places and buildings
} ExistingKind;

typedef struct {
    ExistingKind kind;
    // Drawn and mapped roads. They may cross, overlap and repeat, but none is longer than
    // road_longest_segment.
    const GivenSegment *segments;
    size_t segment_count;
    // A job's. All of its indices and coordinates have been checked, and it has this world's size.
    City city;
    const uint32_t *edge_roads; // the GivenRoad of each of its edges
    // Of every kind.
    const GivenRoad *roads;
    size_t road_count;
    const char *names;
    size_t names_size;
} ExistingRoads;

// These are in host memory. Only the pixels, width and height of each map need be set.
typedef struct {
    Raster maps[MAP_COUNT];
    const double *spawn_points; // x and y, inside the world; NULL to find them
    size_t spawn_point_count;
    ExistingRoads existing;
    const Dab *dabs; // in the order in which they are painted
    size_t dab_count;
} RoadInputs;

// The parameters as the kernels use them.
Rules road_rules(const RoadParams *params);

// In metres. A longer piece of an existing road is cut up, so that it follows the ground and has nodes to
// branch from.
double road_longest_segment(const RoadParams *params);

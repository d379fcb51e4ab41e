// The rules that roads grow by, for the whole city and for one district of it.
#pragma once

#include "kernels/road/geometry.h"

typedef enum {
    PATTERN_MIXED,
    PATTERN_NATURAL,
    PATTERN_RASTER,
    PATTERN_RADIAL,
} Pattern;

// The parameters as the kernels use them: metres, and angles as unit vectors.
typedef struct {
    uint64_t seed;
    Pattern pattern;
    float highway_length, branching_distance;
    Vec first_ray, ray_step;
    float min_ray, max_ray, min_weight, goal_distance;
    Vec goal_turn;
    float street_length, min_cell_area;
    uint32_t street_delay;
    float snap_radius, min_length, max_bridge, max_grade;
    Vec obstacle_turn, obstacle_step; // the largest deviation, and one of its OBSTACLE_STEPS parts
} Rules;

enum {
    GOAL_RAYS = 7,
    OBSTACLE_STEPS = 4,
};

#define STREET_LEAST_DENSITY 0.03F // of the population; where there is less, no street grows

// A district holds what all the streets have in common that start from one side of one highway edge.
typedef struct {
    Pattern pattern;
    Vec axis;    // of a grid, or of the first spoke
    Spot centre; // of rings and spokes
    Vec block;   // the distance between streets along and across the axis
} District;

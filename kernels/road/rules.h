// The rules that roads grow by, for the whole city and for one district of it.
#pragma once

#include "kernels/road/geometry.h"
#include "kernels/road/road_class.h"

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
    Vec axis; // of the grid in a city that has only one
    float highway_length, branching_distance;
    Vec first_ray, ray_step;
    float min_ray, max_ray, min_weight, goal_distance;
    Vec goal_turn;
    float street_length, collector_spacing, min_cell_area;
    uint32_t street_delay;
    bool has_farms; // streets may leave the people: only where those are invented
    float snap_radius, min_length, max_bridge, max_grade;
    Vec obstacle_turn, obstacle_step; // the largest deviation, and one of its OBSTACLE_STEPS parts
} Rules;

enum {
    GOAL_RAYS = 7,
    OBSTACLE_STEPS = 4,
};

// Each kind of choice adds its own number to the seed, so that no two kinds go together.
enum {
    SALT_ZONES = 101,
    SALT_ZONE_HASH,
    SALT_AXIS,
    SALT_RINGS,
    SALT_SWIRL,
    SALT_MEANDER,
    SALT_TOLL,
    SALT_EXITS,
    SALT_ROUTES,
    SALT_BUDS,
    SALT_WELCOME,
    SALT_NEIGHBOURHOOD,
    SALT_SEEDS,
};

// How a class of road grows.
typedef struct {
    float step;    // of a route's segment, as a share of highway_length
    float meander; // radians that a route swings about its way
    float welcome; // the share of residential streets that may join it
} ClassRules;

KERNEL_FN ClassRules class_rules(RoadClass road_class) {
    const ClassRules rows[CLASS_COUNT] = {
        {1.0F, 0.00F, 1.00F},  // residential
        {0.40F, 1.50F, 1.00F}, // unclassified
        {0.50F, 1.10F, 1.00F}, // tertiary
        {0.80F, 0.45F, 1.00F}, // secondary
        {1.0F, 0.15F, 0.30F},  // primary
        {1.0F, 0.00F, 0.25F},  // trunk
        {1.0F, 0.00F, 0.00F},  // motorway
    };
    return rows[road_class];
}

// Metres of cut or fill. A road keeps to the ground, but it cannot turn across a steep slope without them.
#define MOST_EARTHWORK 6.0F

#define URBAN_DENSITY 0.2F         // of the population; few villages are denser
#define STREET_LEAST_DENSITY 0.03F // of the population; where there is less, no street grows

// The shortest segment that a road plans. The slack lets it be shortened a little, or be split near an end.
KERNEL_FN float rules_short_step(const Rules *rules) {
    return 1.15F * rules->min_length;
}

// The slope from which roads are laid out for the hill. On a gentler one they keep their plan, and cut and
// fill.
KERNEL_FN float rules_hillside(const Rules *rules) {
    return 1.2F * rules->max_grade;
}

// What the streets that grow from one side of an artery's edge have in common.
typedef struct {
    Pattern pattern;
    Vec axis;    // of a grid, or of the first spoke
    Spot centre; // of rings and spokes
    Vec block;   // the distance between streets along and across the axis
} District;

// How an invented landscape drains.
//
// Nodes lie on a shaken lattice of triangles, which runs on beyond the world. Each takes the height of the
// hills there, and the driver links each to the neighbour that it drains into. That makes a tree. Every node
// then gets a reach: a curve along the bottom of its valley, with a river in it if it drains enough land.
// The maps of water and elevation are both made from the reaches, so they agree.
#pragma once

#include "kernels/land/waterline.h"
#include "kernels/road/ground.h"

#define DRAINAGE_SPACING 700.0F     // metres between nodes, and so between the smallest valleys
#define DRAINAGE_ROW_SHARE 0.866F   // the distance between rows, over that between nodes
#define DRAINAGE_MARGIN 3           // nodes beyond each side of the world
#define SHORE_INFLUENCE 1.6F        // spacings, over which the ground comes down to still water
#define DRAINAGE_NODE_AREA 0.42435F // square kilometres

#define RIVER_SHAKE 55.0F // metres that noise may move a river, beyond its meanders

typedef struct {
    Vec at;
    float height;       // of the hills before rivers have cut them; only its order matters
    float to_waterline; // metres
    float steepness;    // of the hillsides about it
    float bend_rate;    // how fast a river here meanders, beside the usual rate
    // The driver fills in the rest. Heights and phases are those at the upper end of the node's reach.
    uint32_t down;   // the node that it drains into, or ROAD_NONE
    uint32_t up;     // the largest of those that drain into it, or ROAD_NONE
    float catchment; // square kilometres, as if the landscape's scale were 1
    float bed;       // metres above the sea
    float phase;     // of the meanders, in radians
    bool is_river;
} DrainNode;

// A quadratic Bézier curve that runs downstream. Each pair has the values at its two ends.
typedef struct {
    Vec from, control, to;
    float bed[2];
    float half_width[2]; // metres; 0 in a dry valley
    float swing[2];      // metres that the river may meander to either side of the curve
    float phase[2];
    float floor;       // metres of level ground on either side of the curve
    float lift;        // in spacings: a small valley is shallow, as if its bottom were so far up a hillside
    bool is_tributary; // it ends in the side of a larger one
    bool exists;       // a node under the sea or the lake has no reach
} Reach;

typedef struct {
    Landscape landscape;
    int32_t columns, rows;
    float spacing;          // metres
    float least_half_width; // of a river that the map of water can show without gaps
    float elevation_pixel;  // metres
    float still_level;      // metres: the height of the sea or the lake, and of the user's water
    Raster given_elevation; // the user's, which stands in for the hills
    Raster given_water;
    Raster given_shore; // the distance to that water, on which SHORE_FAR stands for `given_shore_far` metres
    float given_shore_far;
    DrainNode *nodes;
    Reach *reaches;
} Drainage;

// Each takes an index for each node.
KERNEL_DECLARE(land_survey_nodes, Drainage);
KERNEL_DECLARE(land_shape_reaches, Drainage);

KERNEL_FN uint32_t drainage_node_count(const Drainage *drainage) {
    return (uint32_t)(drainage->columns * drainage->rows);
}

// Heights shrink with a tiny world, but do not grow with a coarse one. This gives metres of height for
// metres across the map on a slope of 1.
KERNEL_FN float drainage_height_scale(const Drainage *drainage) {
    return MIN(DRAINAGE_SPACING / drainage->spacing, 1.0F);
}

// Roughly how many metres a point is from the sea, the lake or the user's water.
KERNEL_FN float to_still_water(const Drainage *drainage, Vec point) {
    float own = waterline_distance(&drainage->landscape, point);
    float share =
        drainage->given_shore.pixels ? raster_smooth(&drainage->given_shore, point, false) / SHORE_FAR : 1;
    return share < 1 ? MIN(own, share * drainage->given_shore_far) : own;
}

// From 0 at a shore to 1 where its influence ends, which is at a `distance` of 1.
KERNEL_FN float shore_rise(float distance) {
    float shortfall = 1 - CLAMP(distance, 0.0F, 1.0F);
    return 1 - shortfall * shortfall;
}

KERNEL_FN bool node_is_drowned(const DrainNode *node) {
    return node->to_waterline < 0;
}

// How many times wider than the narrowest a river is. Real ones widen faster, but few of these may be too
// wide for a bridge.
KERNEL_FN float river_size(float catchment) {
    const float narrowest_catchment = 12, widest = 6;
    float size = sqrtf(sqrtf(catchment / narrowest_catchment));
    return CLAMP(size, 1.0F, widest);
}

// From 0 in the lowlands to 1 in the hills.
KERNEL_FN float landscape_hilliness(const Landscape *land, Vec point) {
    const float upland_size = 14000, hill_size = 2600; // metres
    float uplands = land_noise(land->seed, NOISE_UPLANDS, point, upland_size * land->scale, 1);
    float hills = land_noise(land->seed, NOISE_HILLS, point, hill_size * land->scale, 2);
    return land_smoothstep(-0.8F, 0.8F, 0.45F * uplands + hills);
}

// Rise over run of the hillsides about a point.
KERNEL_FN float landscape_steepness(const Landscape *land, float hilliness) {
    const float in_lowlands = 0.45F, in_hills = 1.9F;
    return land->steepness * land_mix(in_lowlands, in_hills, hilliness * hilliness);
}

KERNEL_FN Vec reach_axis_point(const Reach *reach, float share) {
    Vec first = vec_step(reach->from, vec_sub(reach->control, reach->from), share);
    Vec second = vec_step(reach->control, vec_sub(reach->to, reach->control), share);
    return vec_step(first, vec_sub(second, first), share);
}

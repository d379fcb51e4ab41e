// How an invented landscape drains.
//
// Nodes lie on a shaken lattice of triangles, which runs on beyond the world. Each takes the height of the
// hills there, and the driver links each to the neighbour that it drains into. That makes a tree. Every node
// then gets a reach: a curve along the bottom of its valley, with a river in it if it drains enough land.
// The maps of water and elevation are both made from the reaches, so they agree.
#pragma once

#include "kernels/land/landscape.h"
#include "kernels/road/raster.h"

#define DRAINAGE_SPACING 700.0F     // metres between nodes, and so between the smallest valleys
#define DRAINAGE_ROW_SHARE 0.866F   // the distance between rows, over that between nodes
#define DRAINAGE_MARGIN 3           // nodes beyond each side of the world
#define DRAINAGE_NODE_AREA 0.42435F // square kilometres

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
    float floor; // metres of level ground on either side of the curve
    bool exists; // a node under the sea or the lake has no reach
} Reach;

typedef struct {
    Landscape landscape;
    int32_t columns, rows;
    float spacing;          // metres
    float least_half_width; // of a river that the map of water can show without gaps
    float elevation_pixel;  // metres
    float lake_level;       // metres above the sea; 0 if there is no lake
    Raster given_elevation; // the user's, which stands in for the hills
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

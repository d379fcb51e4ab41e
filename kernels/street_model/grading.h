// The ground's height at any point: first as the maps have it, with a bed under the water, and then cut and
// filled for the roads.
#pragma once

#include "kernels/street_model/road_grid.h"

// All of these are metres.
#define ROAD_SINK 0.15F // all ground lies this far below the maps, and so below the roads
#define GROUND_STEP 4   // between the points where a model samples the ground
#define GROUND_DIAGONAL 5.7F
#define WATER_DROP 0.9F // from the maps' height to the water's surface, so that flat land has a bank
#define BED_DEPTH 3.0F
#define LEAST_FREEBOARD 0.4F // of land that the maps put below the water beside it
#define FILL_BERM 2.5F       // level ground behind a pavement, before an embankment falls
#define CUT_BERM (GROUND_DIAGONAL + 0.6F)

// An embankment's or a cutting's side starts at this slope, and steepens so that it ends within
// ROAD_GRID_REACH.
#define EARTH_SLOPE 0.35F
#define EARTH_STEEPENING 0.05F // for each metre
#define STEEPEST_RUN_OUT 0.35F // the grade of a tiny edge is mostly rounding, and is followed no further

#define BANK_WETNESS (-0.6F) // land that is wetter than this is kept above the water beside it
#define NO_WATER (-1e9F)

typedef struct {
    float height;
    float water;   // the level of the water here or close by, or NO_WATER
    float ceiling; // the height above which the ground could show through a road; INFINITY away from them
} GroundSample;

// From -1 on dry land, through 0 on the shore, to 1 in open water.
KERNEL_FN float ground_wetness(const Ground *ground, Vec place) {
    return raster_smooth(&ground->maps[MAP_WATER], place, false) / (UINT8_MAX / 2.0F) - 1;
}

// The mean height of the wettest pixels nearby, so that water does not climb its banks.
KERNEL_FN float ground_water_level(const Ground *ground, Vec place) {
    const Raster *water = &ground->maps[MAP_WATER];
    double x = place.x * water->columns_per_metre - 0.5, y = place.y * water->rows_per_metre - 0.5;
    double sum = 0, total = 0;
    for (int near = 0; near < 16; near++) {
        int32_t column = math_floor(x) + near % 4 - 1, row = math_floor(y) + near / 4 - 1;
        Vec centre = vec((float)((column + 0.5) / water->columns_per_metre),
                         (float)((row + 0.5) / water->rows_per_metre));
        double wet = raster_share(water, centre), closeness = (2 - fabs(column - x)) * (2 - fabs(row - y));
        double weight = wet * wet * wet * wet * closeness * closeness;
        sum += weight > 0 ? weight * ground_elevation(ground, centre) : 0;
        total += weight;
    }
    return (total > 0 ? (float)(sum / total) : ground_elevation(ground, place)) - WATER_DROP;
}

KERNEL_FN GroundSample ground_untouched(const Ground *ground, double x, double y) {
    Vec place = vec((float)x, (float)y);
    GroundSample sample = {ground_elevation(ground, place) - ROAD_SINK, NO_WATER, INFINITY};
    float wetness = ground_wetness(ground, place);
    if (wetness <= -1)
        return sample;
    float level = ground_water_level(ground, place);
    float bank = level + MAX(sample.height - level, LEAST_FREEBOARD) * -wetness;
    sample.water = wetness > BANK_WETNESS ? level : NO_WATER;
    if (wetness > 0)
        sample.height = level - BED_DEPTH * wetness * (1 + wetness) / 2;
    else
        sample.height = (float)math_mix(bank, sample.height, math_smoothstep(-BANK_WETNESS, 1, -wetness));
    return sample;
}

KERNEL_FN float earth_rise(float distance) {
    return distance > 0 ? distance * (EARTH_SLOPE + EARTH_STEEPENING * distance) : 0;
}

// Every sample within a diagonal of a road is kept under the road's plane, even beyond its ends. So no
// triangle between samples can rise through the road. This is how far that plane has fallen there.
KERNEL_FN float run_out_fall(const Arm *arm, Vec local) {
    const float fading = 2; // metres
    float beyond = local.x - CLAMP(local.x, 0.0F, arm->length);
    float fall = -beyond * CLAMP(arm->grade, -STEEPEST_RUN_OUT, STEEPEST_RUN_OUT);
    float share = 1 - (fabsf(beyond) - GROUND_DIAGONAL) / fading;
    return MAX(fall, 0.0F) * CLAMP(share, 0.0F, 1.0F);
}

// Where the earthworks of two roads disagree, the cutting wins, and the higher road stands on a wall.
KERNEL_FN GroundSample ground_graded(const Ground *ground, const RoadGrid *grid, const Arm *arms, double x,
                                     double y) {
    GroundSample sample = ground_untouched(ground, x, y);
    float cut = INFINITY;
    NearEdges near = road_grid_near(grid, x, y);
    for (uint32_t at = 0; at < near.count; at++) {
        const Arm *arm = &arms[2 * (size_t)near.edges[at]];
        Vec local = arm_frame(arm, x, y);
        float gap = arm_distance(arm, local) - MAX(arm_reach(arm), arm_reach(arm + 1));
        if (gap > ROAD_GRID_REACH)
            continue;
        float road = arm_height(arm, CLAMP(local.x, 0.0F, arm->length));
        float limit = road - run_out_fall(arm, local),
              highest = limit - ROAD_SINK + earth_rise(gap - CUT_BERM);
        float lowest = arm->flags & EDGE_BRIDGE ? -INFINITY : road - ROAD_SINK - earth_rise(gap - FILL_BERM);
        cut = MIN(cut, highest);
        sample.height = MAX(sample.height, lowest);
        if (gap <= CUT_BERM)
            sample.ceiling = MIN(sample.ceiling, limit);
    }
    sample.height = MIN(sample.height, cut);
    sample.water = MIN(sample.water, sample.ceiling - LEAST_FREEBOARD);
    return sample;
}

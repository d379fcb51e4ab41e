// Kernels that prepare the ground: invented maps, the distance to the shore, and where towns begin.
#pragma once

#include "kernels/road/ground.h"

typedef struct {
    uint32_t seed;
    Vec centre;          // of the world
    Vec inland;          // the direction away from the sea
    float coast;         // how far the sea is from the centre
    float river;         // how far the first river is to the side of the centre
    float town_radius;   // metres
    float least_density; // everywhere
    bool has_water;
} Landscape;

typedef struct {
    Landscape landscape;
    Ground ground;
    Raster target;
    void *pixels; // the target's
} InventArgs;

// Most of a map is far from any edge of water or wood, which one look can tell for a run of pixels.
#define RUN_PIXELS 8

KERNEL_FN uint32_t raster_run_count(const Raster *raster) {
    return (uint32_t)((raster->width + RUN_PIXELS - 1) / RUN_PIXELS * raster->height);
}

// One index for each run of the target. Elevation and woods need the population in `ground`.
KERNEL_DECLARE(road_invent_water, InventArgs);
KERNEL_DECLARE(road_invent_population, InventArgs);
KERNEL_DECLARE(road_invent_elevation, InventArgs);
KERNEL_DECLARE(road_invent_woods, InventArgs);

// A distance transform in two passes, one index for each run of `shore`.
typedef struct {
    Raster water, shore;
    uint8_t *wet, *along_row, *distance;
} ShoreArgs;

KERNEL_DECLARE(road_shore_sample, ShoreArgs);
KERNEL_DECLARE(road_shore_rows, ShoreArgs);
KERNEL_DECLARE(road_shore_columns, ShoreArgs);

#define PEAK_SAMPLES 32 // along each side of a tile

// The world is cut into tiles, and each finds its best place for a town.
typedef struct {
    Ground ground;
    uint64_t seed;
    int32_t columns, rows;
    float max_grade;
    uint64_t *peaks; // for each tile, zeroed: its best score above the sample that has it
} PeakArgs;

KERNEL_DECLARE(road_find_peaks, PeakArgs); // one index for each sample of each tile

KERNEL_FN Spot peak_sample_spot(const PeakArgs *a, uint32_t index) {
    int32_t tile = (int32_t)(index / (PEAK_SAMPLES * PEAK_SAMPLES));
    int64_t column = tile % a->columns * PEAK_SAMPLES + (int32_t)(index % PEAK_SAMPLES);
    int64_t row = tile / a->columns * PEAK_SAMPLES + (int32_t)(index / PEAK_SAMPLES % PEAK_SAMPLES);
    return spot((int32_t)((2 * column + 1) * a->ground.size.x / (2 * a->columns * PEAK_SAMPLES)),
                (int32_t)((2 * row + 1) * a->ground.size.y / (2 * a->rows * PEAK_SAMPLES)));
}

#define PEAK_SCORE_ONE 1000000 // the score of full density in the middle of a tile

typedef struct {
    Ground ground;
    Spot *points; // each is moved to open ground nearby, or gets an x of -1 if there is none
} AshoreArgs;

KERNEL_DECLARE(road_move_ashore, AshoreArgs);

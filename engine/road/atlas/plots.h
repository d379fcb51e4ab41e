// A city's blocks by place and scale, and its buildings by their blocks.
#pragma once

#include "engine/road/atlas/box_tree.h"
#include "engine/road/city.h"

// Buildings that follow each other and are in one block. A block has one run, or two if a job kept some of an
// earlier job's buildings there.
typedef struct {
    uint32_t first, end;
    uint32_t earlier; // another run of the same block, or ROAD_NONE
} BuildingRun;

typedef struct {
    BoxTree blocks;            // one that a map does not colour is found only with a pixel of 0
    const uint32_t *last_runs; // for each block; ROAD_NONE if it has no buildings
    const BuildingRun *runs;
} Plots;

// The context is on the CPU.
Plots plots_build(Context *context, const City *city);

size_t plots_memory(const City *city);

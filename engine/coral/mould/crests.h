// The ridges of a brain coral, as points along the crests of a maze.
#pragma once

#include "kernels/coral/maze.h"
#include "kernels/math/vec3.h"
#include "kernels/runtime/context.h"

typedef struct {
    Vec3 *directions; // from the middle of the dome, in host memory
    uint32_t count;
    float dome_radius; // with a ridge's radius as the unit
} Crests;

// The two are apart so that the host can do other work while a GPU grows the maze.
MazeArgs crests_start(Context *context, uint64_t seed, float richness);
Crests crests_finish(Context *context, const MazeArgs *args);

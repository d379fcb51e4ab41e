// The rock under a reef: a heap of boulders on the level y = 0, wider than it is deep, and highest at the
// back.
#pragma once

#include "engine/coral/mould/beads.h"

#define ROCK_GRAIN 0.14F // the radius of its smallest stones, in a reef's units

typedef struct {
    Beads stones;
    float width, depth; // from its middle to its east and its south
} Rock;

Rock rock_heap(Context *context, uint64_t seed, float area);

// The height of its top.
float rock_level(const Rock *rock, float x, float z);

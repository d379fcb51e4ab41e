// Finds the stubs that highways leave where something stopped them.
#pragma once

#include "kernels/road/graph.h"

// A stub is a short highway that leads from a junction only to where it was stopped. The kernel takes an
// index for each node, and marks the stubs' edges as pruned.
typedef struct {
    Graph graph;
    float longest; // metres
} PruneArgs;

KERNEL_DECLARE(road_prune_stubs, PruneArgs);

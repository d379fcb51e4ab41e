// Raises the ends of bridges over the water, and the roads that lead to them by ramps.
//
// Each node has the least height that a ramp asks of it. Those only ever rise, so they settle on the same
// heights in any order.
#pragma once

#include "kernels/road/graph.h"
#include "kernels/road/ground.h"

typedef struct {
    Ground ground;
    Graph graph;
    float max_grade;
    int32_t *least; // for each node, in centimetres; it starts very low
    uint32_t *changed;
} RampArgs;

KERNEL_DECLARE(road_lift_bridges, RampArgs); // for each edge
KERNEL_DECLARE(road_extend_ramps, RampArgs); // for each half-edge, until nothing changes
KERNEL_DECLARE(road_mount_ramps, RampArgs);  // for each node

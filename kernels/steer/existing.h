// Prepares existing roads for growth, and tells the result which edges and nodes are theirs.
#pragma once

#include "kernels/blocks/setting.h"
#include "kernels/road/faces.h"
#include "kernels/road/given.h"
#include "kernels/road/ground.h"
#include "kernels/road/rules.h"

typedef struct {
    Rules rules;
    Ground ground;
    Graph graph;
    const GivenSegment *segments;
    SettingGrid settings;
    uint32_t *road_towns; // for each GivenRoad, the first of the places that it runs through; or NULL

    const uint32_t *next; // as in Faces
    uint8_t *junctions;   // this and the next are as in City
    uint32_t *edge_roads;
} ExistingArgs;

KERNEL_DECLARE(existing_lay_segments, ExistingArgs); // for each segment; it gets an edge and two nodes
KERNEL_DECLARE(existing_lay_nodes, ExistingArgs);    // for each node: it takes the ground's height
KERNEL_DECLARE(existing_mark_nodes, ExistingArgs);   // for each half-edge, like the next
KERNEL_DECLARE(existing_export, ExistingArgs);       // `junctions` start as 0

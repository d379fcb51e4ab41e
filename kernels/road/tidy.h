// Tidies the roads that a stage has grown: it prunes their stubs, and rounds their corners.
//
// A stub leads from a junction only to where it was stopped. A corner is a sharp turn between two edges, as
// is left where a road met an obstacle or lost its stub.
#pragma once

#include "kernels/road/edge_grid.h"
#include "kernels/road/ground.h"
#include "kernels/road/rules.h"

#define CORNER_MOST_PIECES 4

// The least and the greatest of a node's half-edges that are not pruned. A bend has no others.
typedef struct {
    uint32_t least, greatest;
} NodeHalves;

// The curve that replaces a corner: from a point on one of its edges to a point on the other.
typedef struct {
    Spot points[CORNER_MOST_PIECES + 1];
    int32_t heights[CORNER_MOST_PIECES + 1];
} Curve;

typedef struct {
    Rules rules;
    Ground ground;
    Graph graph;
    NodeHalves *halves;

    float longest_stub; // metres
    bool keeps_arms;    // whether a stub that starts at a place's centre stays

    EdgeGrid grid;
    bool rounds_highways; // or else streets
    uint32_t *pieces;     // of each node's curve, or 0; and after a scan, of the curves before it
    Curve *curves;
} TidyArgs;

// These two work out again what each node knows of its edges.
KERNEL_DECLARE(road_detach_nodes, TidyArgs);
KERNEL_DECLARE(road_attach_halves, TidyArgs);

KERNEL_DECLARE(road_prune_stubs, TidyArgs); // for each node, like the next two
KERNEL_DECLARE(road_plan_curves, TidyArgs);
KERNEL_DECLARE(road_build_curves, TidyArgs); // adds a node and an edge for each piece

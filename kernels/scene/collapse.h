// Collapses the edges of a closed manifold, many in a round.
//
// Half-edge 3t + k runs from corner k of triangle t to the next corner. An edge goes by its half that leaves
// the lower of its two vertices, and that vertex is the one that survives.
//
// In a round, each edge that is cheap enough and safe to collapse bids for its two ends. It wins if no better
// bid lies on them or on their neighbours. So no two winners touch one triangle, and neither moves a vertex
// that the other reads. Bids are distinct, so the winners are the same in whatever order they were made.
#pragma once

#include "kernels/scene/mesh.h"
#include "kernels/scene/quadric.h"

enum {
    COLLAPSE_COSTS = 2048, // a cost is the upper bits of a float, and so has eight steps to an octave
    COLLAPSE_MOST_ROUNDS = 4095,
};

typedef struct {
    uint32_t bidders, collapses;
    uint32_t sampled[COLLAPSE_COSTS]; // edges of each cost that are not known to be unsafe
} CollapseTally;

typedef struct {
    Mesh mesh;   // a triangle that is gone has a vertex that is gone at its first corner
    float floor; // no vertex sinks under this level, or leaves it

    // For each half-edge.
    uint32_t *twins;
    uint16_t *costs;    // UINT16_MAX unless it names an edge
    uint16_t *verdicts; // twice the round of the last check, plus 1 if the collapse was safe; zeros at first

    // For each vertex.
    Quadric *quadrics;    // with the vertex as their origin
    uint64_t *best_bids;  // zeros at first
    uint32_t *changed_in; // the last round that changed the vertex or a neighbour; zeros at first
    uint8_t *is_alive;    // ones at first

    // While twins are sought, each vertex has a list of the half-edges that leave it, ended by UINT32_MAX.
    uint32_t *first_leaving, *next_leaving;

    uint32_t round; // from 1
    uint32_t sample_stride, highest_cost;
    uint32_t *bidders; // edges, in no particular order
    uint8_t *has_won;  // for each of them
    CollapseTally *tally;
} CollapseArgs;

KERNEL_DECLARE(collapse_list_leaving, CollapseArgs); // for each half-edge
KERNEL_DECLARE(collapse_find_twins, CollapseArgs);   // for each half-edge
KERNEL_DECLARE(collapse_sum_planes, CollapseArgs);   // for each vertex
KERNEL_DECLARE(collapse_price_edges, CollapseArgs);  // for each half-edge

KERNEL_DECLARE(collapse_sample_costs, CollapseArgs); // for each whole stride of half-edges
KERNEL_DECLARE(collapse_bid, CollapseArgs);          // for each triangle
KERNEL_DECLARE(collapse_judge, CollapseArgs);        // for each bidder
KERNEL_DECLARE(collapse_commit, CollapseArgs);       // for each bidder

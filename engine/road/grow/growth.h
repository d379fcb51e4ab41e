// One stage of growth: it takes over the work's graph, is given its first tips, and runs until none is left.
#pragma once

#include "engine/road/grow/stages.h"
#include "kernels/road/growth.h"

typedef struct {
    RoadWork *work;
    Context *context;
    GrowthArgs args;
    Counters counters; // as last read
    uint32_t edge_capacity;
    RoadKind kind;
    double expected_edges; // that the stage adds
} RoadGrowth;

// Makes room for so many first tips, which go into the first list of waiting ones, and for so many new nodes.
// The caller has set the stage and its limits in `args`, and the fields from `kind` on.
void growth_begin(RoadGrowth *growth, RoadWork *work, uint32_t tips, uint32_t nodes);

// Whoever plants tips from the host counts them here. Kernels count theirs themselves.
void growth_count_planted(RoadGrowth *growth, uint32_t tips, uint32_t nodes);

void growth_run(RoadGrowth *growth);

// The graph so far, with room for so many more nodes and edges, which the caller then counts.
Graph growth_graph(RoadGrowth *growth, uint32_t more);

// Gives the graph back to the work, sorted.
void growth_end(RoadGrowth *growth);

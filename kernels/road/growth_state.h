// Everything that a round of growth reads and writes. growth.h describes the rounds.
#pragma once

#include "kernels/road/edge_grid.h"
#include "kernels/road/ground.h"
#include "kernels/road/place.h"
#include "kernels/road/rules.h"
#include "kernels/road/tip.h"
#include "kernels/route/field.h"

// At any time most tips are waiting. They have a list of their own, so that every thread that proposes has
// real work.
enum {
    TIPS_READY,
    TIPS_WAITING,
    TIP_LISTS,
};

// The lengths of the lists of tips come in three sets that take turns. In each round one set is read, the
// next is filled, and the spare one is cleared. So no thread clears a count that another may still use.
#define TIP_COUNT_SETS 3

typedef struct {
    uint32_t nodes, edges;
    uint32_t spills; // of the grid of edges
    uint32_t tips[TIP_COUNT_SETS][TIP_LISTS];
    uint32_t round;
    uint32_t edges_to_come; // the answer of road_tally_winners
} Counters;

// What tips compete for in a round. Each entry holds the best claim on it, and the lowest is the best.
typedef struct {
    uint64_t *cells; // of a fine grid over the world
    int32_t columns, rows;
    uint64_t scale;  // as in EdgeGrid
    uint64_t *edges; // for each edge, which only one tip may split
} Claims;

// A claim holds its round's number modulo this, so the claims are cleared each time it wraps.
#define CLAIM_ROUNDS 65536
#define CLAIM_MARGIN 0.55F // of min_road_length, round a segment
#define RANK_BITS 48
#define MOST_ADDED_PER_TIP 2 // nodes, and also edges, that one tip can add in a round

enum {
    PHASE_PROPOSE = 1,
    PHASE_COMMIT = 2,
};

// Each stage grows one kind of road into the graph that the stages before it have left.
typedef enum {
    STAGE_ROUTES,
    STAGE_HIGHWAYS,
    STAGE_COLLECTORS,
    STAGE_STREETS,
} GrowthStage;

KERNEL_FN bool stage_builds_highways(GrowthStage stage) {
    return stage <= STAGE_HIGHWAYS;
}

typedef struct {
    Rules rules;
    Ground ground;
    GrowthStage stage;
    uint32_t max_generations, max_depth;
    const Place *places;
    RouteField field;          // for routes
    Raster served;             // for highways: 1 where one already serves the people
    const District *districts; // for streets

    Node *nodes;
    Edge *edges;
    EdgeGrid grid;
    Claims claims;
    // The two sides take turns: a round reads the lists of one, and fills those of the other. Each has
    // `tip_room`, with the ready tips at its start and the waiting ones at its end.
    Tip *tips[2];
    Proposal *proposals;
    Counters *counters;

    // A launch runs until `last_round`, or until the next round might not fit the room for nodes, edges or
    // tips.
    uint32_t last_round, node_room, edge_room, tip_room;
    int phases;
    uint64_t rank_limit; // only tips of a lower rank than this may build
} GrowthArgs;

KERNEL_FN Tip *ready_tips_of_round(const GrowthArgs *a, uint32_t round) {
    return a->tips[round % 2];
}

// Where a list holds `count` tips from its `first` on. The waiting list grows backward.
KERNEL_FN Tip *tips_of_round(const GrowthArgs *a, uint32_t round, int list, uint32_t first, uint32_t count) {
    return a->tips[round % 2] + (list == TIPS_READY ? first : a->tip_room - first - count);
}

// The length of each list of tips at the start of a round.
KERNEL_FN uint32_t *tip_counts_of_round(Counters *counters, uint32_t round) {
    return counters->tips[round % TIP_COUNT_SETS];
}

// The most tips that a round can pass on.
KERNEL_FN uint32_t growth_most_tips(const uint32_t *counts) {
    return MAX_CHILDREN * counts[TIPS_READY] + counts[TIPS_WAITING];
}

// Whether the worst that a round can add still fits.
KERNEL_FN bool growth_has_room(const GrowthArgs *a, const Counters *counters, const uint32_t *counts) {
    uint32_t added = MOST_ADDED_PER_TIP * counts[TIPS_READY];
    return counters->nodes + added <= a->node_room && counters->edges + added <= a->edge_room &&
           growth_most_tips(counts) <= a->tip_room && counters->spills <= a->grid.spill_capacity;
}

// Roads grow in rounds from many tips at once (after Boechat 2014; Parish and Müller 2001).
//
// Propose: each tip works out its next segment against the frozen graph (highway.h and street.h say
// where it wants to go, fit.h what it may build) and writes its rank, by atomic minimum, on the cells
// of a fine grid under that segment and on the edge that it would split.
// Commit: tips that hold all their claims build and start new tips. The others try again.
// The winners are too far apart to affect each other, so the order of their work does not matter.
#pragma once

#include "kernels/random.h"
#include "kernels/road/graph.h"
#include "kernels/road/ground.h"

typedef enum {
    PATTERN_MIXED,
    PATTERN_NATURAL,
    PATTERN_RASTER,
    PATTERN_RADIAL,
} Pattern;

// The parameters as the kernels use them: metres, and angles as unit vectors.
typedef struct {
    uint64_t seed;
    Pattern pattern;
    float highway_length, branching_distance;
    Vec first_ray, ray_step;
    float min_ray, max_ray, min_weight, goal_distance;
    Vec goal_turn;
    float street_length, min_cell_area;
    uint32_t street_delay;
    float snap_radius, min_length, max_bridge, max_grade;
    Vec obstacle_turn, obstacle_step; // the largest deviation, and one of its OBSTACLE_STEPS parts
} Rules;

enum {
    GOAL_RAYS = 7,
    OBSTACLE_STEPS = 4,
    MAX_CHILDREN = 3, // of one tip in one round
};

#define STREET_LEAST_DENSITY 0.03F // below it the land is country

// What the streets that start from one side of a highway have in common.
typedef struct {
    Pattern pattern;
    Vec axis;    // of a grid, or of the first spoke
    Spot centre; // of rings and spokes
    Vec block;   // the distance between streets along and across the axis
} District;

enum {
    TIP_BRANCH = 1,     // it has built nothing yet, and must first find room
    TIP_TRUNK = 2,      // it comes straight from a spawn point, and goes on through empty land
    TIP_SHORE = 4,      // it follows the water's edge
    TIP_CUL_DE_SAC = 8, // it stops short of other roads
    TIP_HAS_GOAL = 16,
    TIP_HALFWAY = 32, // a highway that has passed the middle between two branchings
};

typedef struct {
    uint64_t key; // hashed from its ancestry: its rank, and the seed of its choices
    Spot at, goal;
    Vec heading;
    uint32_t node; // at `at`; ROAD_NONE for a street's seed, which grows back to its highway
    uint32_t home; // a highway's town, or a street's district
    uint32_t generation, depth;
    float since_branch; // metres; for a seed, how far its highway is
    float astray;       // metres that a highway has gone without a goal
    uint16_t wait;      // rounds
    uint8_t flags;
    uint8_t kinks; // sharp turns since a highway last branched
} Tip;

// Where a tip would like to go.
typedef struct {
    Vec heading;
    float length;
    float reach;   // how far past its end it will stretch to meet a road
    float spacing; // how far it keeps from roads that run beside it
    bool may_turn; // round an obstacle, or to meet a road squarely
    bool is_bridge;
    bool meets_shore, is_on_slope;
    uint8_t sides; // where a street may branch at its end: 1 for left, 2 for right
} Wish;

typedef struct {
    Spot end;
    int32_t z;
    uint32_t node;  // that it snaps to, or ROAD_NONE
    uint32_t split; // the edge that it ends on, or ROAD_NONE
    bool is_made;
    bool is_bridge, meets_shore, leaves_world;
    bool is_square; // to the edge that it splits
    uint8_t sides;
} Proposal;

// Most tips are waiting at any time. They are kept apart, so that the threads that propose all have work.
enum {
    TIPS_READY,
    TIPS_WAITING,
    TIP_LISTS,
};

typedef struct {
    uint32_t nodes, edges, spills;
    uint32_t tips[3][TIP_LISTS]; // by round, in turn: being read, being filled, being cleared
    uint32_t round;
    uint32_t tally;
} Counters;

typedef struct {
    uint64_t *cells;
    int32_t columns, rows;
    uint64_t scale; // as in EdgeGrid
    uint64_t *edges;
} Claims;

#define CLAIM_ROUNDS 65536 // claims hold the round's number, and must be cleared when it wraps
#define RANK_BITS 48

enum {
    PHASE_PROPOSE = 1,
    PHASE_COMMIT = 2,
};

typedef struct {
    Rules rules;
    Ground ground;
    bool highways; // which kind of road is growing
    uint32_t max_generations, max_depth;
    const Spot *towns;
    const District *districts;
    Raster served; // 1 where a highway already serves the people

    Node *nodes;
    Edge *edges;
    EdgeGrid grid;
    Claims claims;
    Tip *tips[2][TIP_LISTS]; // by round, in turn
    Proposal *proposals;
    Counters *counters;

    // A launch runs until `last_round`, or until the next round might outgrow one of these.
    uint32_t last_round, node_room, edge_room, tip_room;
    int phases;
    uint64_t rank_limit; // only lower ranks may build
} GrowthArgs;

KERNEL_DECLARE(road_plant_towns, GrowthArgs); // for each town: a node and its four tips
KERNEL_DECLARE(road_grow, GrowthArgs);
KERNEL_DECLARE(road_tally_winners, GrowthArgs); // for each ready tip, between the phases: the edges to come

// Puts tips in order of place, which changes no result but lets a CPU sweep through its memory.
typedef struct {
    const Tip *tips;
    Tip *sorted;
    uint64_t *keys;
    uint32_t *order;
    uint64_t scale; // from centimetres to one of 2^TIP_KEY_BITS parts of the longer side, times 2^32
} TipSortArgs;

#define TIP_KEY_BITS 8

KERNEL_DECLARE(road_key_tips, TipSortArgs);
KERNEL_DECLARE(road_move_tips, TipSortArgs);

// The most tips that a round can pass on to either list.
KERNEL_FN uint32_t growth_most_tips(const uint32_t *counts) {
    return MAX_CHILDREN * counts[TIPS_READY] + counts[TIPS_WAITING];
}

// Whether the worst that a round can add still fits.
KERNEL_FN bool growth_has_room(const GrowthArgs *a, const Counters *counters, const uint32_t *counts) {
    uint32_t added = 2 * counts[TIPS_READY];
    return counters->nodes + added <= a->node_room && counters->edges + added <= a->edge_room &&
           growth_most_tips(counts) <= a->tip_room && counters->spills <= a->grid.spill_capacity;
}

// The choices that a tip makes by chance.
enum {
    CHANCE_BRANCH = 16, // numbers below this make the keys of its children
    CHANCE_SIDE,
    CHANCE_DELAY,
    CHANCE_CROSS,
    CHANCE_DEAD_END,
    CHANCE_FADE,
};

KERNEL_FN float tip_chance(const Tip *tip, int choice) {
    return (float)random_unit(tip->key, (uint64_t)choice);
}

// The tips that a segment leaves at its end.
typedef struct {
    Tip tips[MAX_CHILDREN];
    int count;
} Brood;

// `stem` is the tip as it stands at the end of its new segment. Returns the child, to be adjusted.
KERNEL_FN Tip *brood_add(Brood *brood, const Tip *stem) {
    Tip *child = &brood->tips[brood->count++];
    *child = *stem;
    child->key = random_hash(stem->key, (uint64_t)brood->count);
    return child;
}

KERNEL_FN Tip *brood_add_branch(Brood *brood, const Tip *stem, Vec heading, uint32_t delay) {
    Tip *child = brood_add(brood, stem);
    child->heading = heading;
    child->flags = TIP_BRANCH;
    child->depth = child->kinks = 0;
    child->since_branch = child->astray = 0;
    child->generation += delay;
    child->wait = (uint16_t)delay;
    return child;
}

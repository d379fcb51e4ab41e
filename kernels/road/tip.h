// A tip is the growing end of a road. In each round it has a wish, the wish becomes a proposal, and if the
// proposal is built the tip is replaced by its brood.
#pragma once

#include "kernels/math/random.h"
#include "kernels/road/geometry.h"

enum {
    MAX_CHILDREN = 3, // of one tip in one round
};

enum {
    TIP_BRANCH = 1,     // it has built nothing yet, and must first find room
    TIP_TRUNK = 2,      // it comes straight from a spawn point, and goes on through empty land
    TIP_SHORE = 4,      // it follows the water's edge
    TIP_CUL_DE_SAC = 8, // it stops short of other roads
    TIP_HAS_GOAL = 16,
    TIP_HALFWAY = 32, // a highway that has passed the middle between two branchings
};

typedef struct {
    uint64_t key; // a hash of its ancestry, which gives its rank and seeds its choices
    Spot at;
    Spot goal; // that a highway makes for
    Vec heading;
    uint32_t node;       // that it stands on; ROAD_NONE for a seed, which has no node until it has grown
    uint32_t town;       // the spawn point that a highway descends from
    uint32_t district;   // the one that a street descends from
    uint32_t generation; // segments and rounds of waiting since the first of its ancestors
    uint32_t depth;      // segments since it branched off
    // A seed has not branched yet, so the two share their room and a tip fits one cache line.
    union {
        float since_branch; // metres since the road last branched
        float to_highway;   // metres from a seed to its highway
    };
    float astray;  // metres that a highway has gone without a goal
    uint16_t wait; // rounds until it may grow
    uint8_t flags;
    uint8_t kinks; // sharp turns since a highway last branched
} Tip;

// A seed is the first tip of a street. It starts beside a highway and grows back to meet it.
KERNEL_FN bool tip_is_seed(const Tip *tip) {
    return tip->node == ROAD_NONE;
}

enum {
    SIDE_LEFT = 1,
    SIDE_RIGHT = 2,
    SIDE_BOTH = SIDE_LEFT | SIDE_RIGHT,
};

// Where a tip would like to go.
typedef struct {
    Vec heading;
    float length;
    float reach;   // how far past its end it will stretch to meet a road
    float spacing; // how far it keeps from roads that run beside it
    bool may_turn; // whether it may bend round an obstacle, or to meet a road squarely
    bool is_bridge;
    bool meets_shore, is_on_slope;
    uint8_t sides; // on which a street may branch at its end
} Wish;

// The segment that a tip will build if it wins its claims.
typedef struct {
    Spot end;
    int32_t z;
    uint32_t node;  // that it snaps to, or ROAD_NONE
    uint32_t split; // the edge that it ends on, or ROAD_NONE
    bool is_made;
    bool is_bridge, meets_shore, leaves_world;
    bool is_square; // whether it meets the edge that it splits at nearly a right angle
    uint8_t sides;
} Proposal;

// Whether the segment ends on a road that is there already.
KERNEL_FN bool proposal_joins(const Proposal *proposal) {
    return proposal->node != ROAD_NONE || proposal->split != ROAD_NONE;
}

// The choices that a tip makes by chance. Each is a hash of the tip's key and one of these numbers.
enum {
    CHANCE_BRANCH = 16, // the numbers below this are used for the keys of its children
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

// Adds a copy of `stem`, which is the parent tip moved to the end of its new segment. Returns the child, so
// that the caller can adjust it.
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
    child->depth = 0;
    child->kinks = 0;
    child->since_branch = 0;
    child->astray = 0;
    child->generation += delay;
    child->wait = (uint16_t)delay;
    return child;
}

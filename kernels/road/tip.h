// A tip is the growing end of a road. In each round it has a wish, the wish becomes a proposal, and if the
// proposal is built the tip is replaced by its brood.
#pragma once

#include "kernels/math/random.h"
#include "kernels/road/geometry.h"

enum {
    MAX_CHILDREN = 3, // of one tip in one round
};

enum {
    TIP_BRANCH = 1 << 0,     // it has built nothing yet, and must first find room
    TIP_TRUNK = 1 << 1,      // it comes straight from a spawn point, and goes on through empty land
    TIP_SHORE = 1 << 2,      // it follows the water's edge
    TIP_CUL_DE_SAC = 1 << 3, // it stops short of other roads
    TIP_HAS_GOAL = 1 << 4,
    TIP_HALFWAY = 1 << 5,    // a highway that has passed the middle between two branchings
    TIP_HOME_AHEAD = 1 << 6, // a route whose goal is its very end
    TIP_LEVEL = 1 << 7,      // it has climbed enough, and keeps to a contour
    TIP_LOOPS = 1 << 8,      // at the edge of town it turns back, rather than run out
    TIP_FARM = 1 << 9,       // it runs through empty land, to a farm
    TIP_LOOSE = 1 << 10,     // it stands where an earlier job's street was cut off
};

typedef struct {
    int8_t sense;   // 1 going up, -1 going down, and 0 if it has met no hillside
    int8_t hairpin; // the segments left of one, negative if it turns right
} Climb;

typedef struct {
    uint64_t key; // a hash of its ancestry, which gives its rank and seeds its choices
    Spot at;
    Spot goal; // that a highway or a route makes for
    Vec heading;
    uint32_t node; // that it stands on; ROAD_NONE for a seed, which has no node until it has grown
    // Fields that no tip needs at once share their room, so that a tip fits one cache line.
    union {
        uint32_t town;     // the place that a highway belongs to
        uint32_t district; // the one that a street descends from
    };
    uint32_t generation; // segments and rounds of waiting since the first of its ancestors
    uint32_t depth;      // segments since it branched off
    union {
        float since_branch; // metres since the road last branched
        float to_artery;    // metres from a seed to its artery
    };
    union {
        float astray;  // metres that a highway has gone without a goal, or a route with the same one
        float climbed; // metres since a street's last hairpin
    };
    uint16_t wait; // rounds until it may grow
    uint16_t flags;
    uint8_t road_class;
    uint8_t refusals; // of its wishes since it last built
    union {
        int16_t turned; // degrees to the left, in all, since an artery branched off
        uint16_t route; // a hash that a route puts on its edges
        Climb hill;     // of a street
    };
} Tip;

// A seed is the first tip of a street. It starts beside an artery and grows back to meet it.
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
    float reach;     // how far past its end it will stretch to meet a road
    float spacing;   // how far it keeps from roads that run beside it
    float earthwork; // metres that its end may lie above or below the ground
    bool may_turn;   // whether it may bend round an obstacle
    bool may_merge;  // whether it turns to join a road that is in its way
    bool is_bridge;
    bool must_join;
    bool stays_apart; // it may not join a road
    bool is_last;     // of a cul-de-sac
    bool meets_shore, is_on_slope;
    uint8_t sides; // on which a street may branch at its end
} Wish;

enum {
    PROPOSAL_NONE,    // the tip has ended
    PROPOSAL_REFUSED, // but it has another wish
    PROPOSAL_MADE,
};

// The segment that a tip will build if it wins its claims.
typedef struct {
    Spot end;
    int32_t start_z, z;
    uint32_t node;  // that it snaps to, or ROAD_NONE
    uint32_t split; // the edge that it ends on, or ROAD_NONE
    uint8_t state;
    bool is_bridge, meets_shore, is_on_slope;
    bool is_last;   // it ends where its road should: as a cul-de-sac, at the world's edge, or at home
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
    CHANCE_SPACING,
    CHANCE_HAIRPIN,
    CHANCE_LEVEL,
    CHANCE_ENDING,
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
    child->turned = 0; // and so the rest of its union
    child->since_branch = 0;
    child->astray = 0;
    child->generation += delay;
    child->wait = (uint16_t)delay;
    return child;
}

// The lower and upper chains of points sorted by x: see engine/hull/polygon.c.
//
// The points are cut into runs of `width`, and each run has a lower and an upper chain. An array holds the
// lower chains of all runs and then the upper ones, each at the start of its run's part. The kernels take an
// index for each chain.
#pragma once

#include "kernels/points/groups.h"

typedef struct {
    uint32_t left;    // how many of the left chain's points stay
    uint32_t skipped; // how many of the right chain's go
} Bridge;

enum {
    ROUGH_KEY_BITS = 32,
    LONGEST_TIE = 64, // the most equal rough keys that one thread will put in order
};

typedef struct {
    Points points;
    uint32_t *indices, count;
    bool is_rough;          // whether keys are steps along x, which sort twice as fast as x itself
    double origin, density; // of the steps
    uint64_t *keys;
    Point2 *sorted;
    uint32_t *ties_are_broken; // set to 0 if a tie is longer than LONGEST_TIE
} ChainKeyArgs;

typedef struct {
    const Point2 *points;
    uint32_t count;
    uint32_t width, runs;     // as they stand before a merge
    uint32_t lanes;           // threads that copy one merged chain
    uint32_t *chains, *sizes; // positions in `points`
    uint32_t *merged, *merged_sizes;
    Bridge *bridges;
} ChainArgs;

typedef struct {
    const uint32_t *lower, *upper_end, *indices;
    uint32_t lower_size;
    uint32_t *ring;
} RingArgs;

KERNEL_DECLARE(chain_keys, ChainKeyArgs);
KERNEL_DECLARE(chain_break_ties, ChainKeyArgs);
KERNEL_DECLARE(chain_scan, ChainArgs);
KERNEL_DECLARE(chain_bridge, ChainArgs); // this and the next take an index for each merged chain
KERNEL_DECLARE(chain_join, ChainArgs);
KERNEL_DECLARE(chain_ring, RingArgs);

// The same for many groups at once. A group's runs begin at its own first point, so all arrays go by
// position: a run's chain, size and bridge are at that of its first point, plus `count` for an upper chain.
typedef struct {
    const Point2 *points; // group by group; once the indices are sorted, also by x
    uint32_t count;
    PointGroups groups;
    uint64_t *keys;
    uint32_t *indices;
    uint32_t width; // a power of two
    uint32_t *chains, *merged, *sizes;
    Bridge *bridges;
    uint32_t *ring_starts, *ring;
} GroupChainArgs;

KERNEL_DECLARE(group_chain_keys, GroupChainArgs); // these two over points
KERNEL_DECLARE(group_chain_rekey, GroupChainArgs);
KERNEL_DECLARE(group_chain_scan, GroupChainArgs); // these three over twice as many
KERNEL_DECLARE(group_chain_bridge, GroupChainArgs);
KERNEL_DECLARE(group_chain_join, GroupChainArgs);
KERNEL_DECLARE(group_chain_count, GroupChainArgs); // over groups
KERNEL_DECLARE(group_chain_ring, GroupChainArgs);  // over the vertices of all

// The kernels of a round of region merging, in the order in which they run.
//
// A region is named by one of its pixels, and its node and record stay at that pixel's index. Only the list
// of adjacent pairs shrinks. Every pass goes over that list, so a round's cost is in proportion to the pairs
// that are left.
#pragma once

#include "kernels/segment/region.h"

// What a round needs to know about a region. It is 32 bytes, which a GPU reads at once. Labelling comes
// after the last round, and takes over the room of two fields.
typedef struct {
    uint64_t choice; // the least key among its pairs that may merge
    union {
        uint32_t claim;       // the least rank among the regions that want it, itself included
        uint32_t first_pixel; // in reading order
    };
    uint32_t parent;    // the region that it has joined; else itself, or SEGMENT_NONE for no data
    uint32_t area;      // as in its record
    uint32_t grew;      // the last round in which it grew, counted from 1
    uint32_t followers; // how many it has in this round
    union {
        uint32_t group; // the FollowerGroup in which they gather
        uint32_t label; // its number in the result
    };
} RegionNode;

typedef struct {
    uint32_t a, b;   // a < b
    uint32_t border; // in pixel sides
    float cost;      // kept until either region grows
} RegionPair;

// The followers of one region.
typedef struct {
    uint64_t heterogeneity; // the sum of theirs, in fixed point so that its order cannot matter
    uint32_t host;
} FollowerGroup;

typedef struct {
    uint32_t groups, has_refusals;
} RoundTally;

typedef struct {
    Criterion criterion;
    uint32_t width, height;
    const void *levels;     // uint8_t or uint16_t for each band of each pixel
    bool has_wide_levels;   // which of the two
    const uint8_t *is_void; // for each pixel, or NULL
    bool is_alone;          // one thread does all the work, and need not pay for atomics

    RegionNode *nodes; // for each pixel
    void *regions;     // likewise
    RegionPair *pairs;
    uint32_t pair_count;
    const RegionPair *old_pairs; // the last round's; NULL in the first, where they are the pixel grid's
    uint8_t *marks;              // for each pair
    uint32_t *table;             // a hash table that finds duplicate pairs
    uint32_t *remaining;         // the old pairs that live on; it has the table's room, between rounds
    uint32_t table_size;
    uint64_t table_scale; // slots for each pixel, in 32.32 fixed point
    FollowerGroup *groups;
    void *group_regions; // the sum of each group's records
    RoundTally *tally;   // starts zeroed

    uint32_t round;
    double threshold;       // scale²
    float just_under;       // the greatest float under the threshold as a float
    double round_threshold; // lower in the first rounds of `best`
    bool pairs_by_rank;     // rather than by mutual choice
    uint32_t min_size;      // 0, until regions under this size are to merge at any cost
} MergeArgs;

// For each pixel: makes it a region, and marks its pairs to the right and below, at 2i and 2i + 1.
KERNEL_DECLARE(segment_start, MergeArgs);

// For each pair that remains: moves it into `pairs`, costs it, and offers it to both regions.
KERNEL_DECLARE(segment_choose, MergeArgs);

// For each pair, with `pairs_by_rank`: a region that chose it claims both ends.
KERNEL_DECLARE(segment_claim, MergeArgs);

// For each pair: decides whether its regions are mates, or one follows the other.
KERNEL_DECLARE(segment_match, MergeArgs);

// For each pair: merges mates, and sums up followers.
KERNEL_DECLARE(segment_gather, MergeArgs);

// For each group, up to the tally: the host takes all its followers or none.
KERNEL_DECLARE(segment_judge, MergeArgs);

// For each pair: frees a follower that was refused.
KERNEL_DECLARE(segment_release, MergeArgs);

// For each pair: marks it if it remains, and otherwise hands its border to its duplicate, if any.
// `table` starts filled with SEGMENT_NONE.
KERNEL_DECLARE(segment_contract, MergeArgs);

// The kernels of a round of region merging, in the order in which they run.
//
// Merging starts from the pixels of a window, or from the regions that earlier merging left. A region is
// named by one of those, and its node and record stay at that index. Only the list of adjacent pairs shrinks.
// Every pass goes over that list, so a round's cost is in proportion to the pairs that are left.
#pragma once

#include "kernels/segment/region.h"

#define SEGMENT_PAIR_BITS 28 // that the index of a pair may have

// The part of an image that is merged at once.
typedef struct {
    uint32_t left, top, width, height;
    uint32_t image_width, image_height;
    const void *tones;      // uint8_t or uint16_t for each band of each of its pixels
    bool has_wide_tones;    // which of the two
    const uint8_t *is_void; // for each of its pixels, or NULL
} PixelWindow;

// The index in the image of the pixel at x, y in the window.
KERNEL_FN uint32_t window_pixel(const PixelWindow *window, uint32_t x, uint32_t y) {
    return (window->top + y) * window->image_width + window->left + x;
}

KERNEL_FN uint32_t window_tone(const PixelWindow *window, size_t index) {
    return window->has_wide_tones ? ((const uint16_t *)window->tones)[index]
                                  : ((const uint8_t *)window->tones)[index];
}

// What a round needs to know about a region. It is 32 bytes, which a GPU reads at once. Labelling comes
// after the last round, and takes over the room of two fields.
typedef struct SEGMENT_ALIGNED {
    uint64_t choice; // the least key among its pairs that may merge
    union {
        uint32_t claim;       // the least rank among the regions that want it, itself included
        uint32_t first_pixel; // in reading order
    };
    uint32_t parent;    // the region that it has joined; else itself, or SEGMENT_NONE for no data
    uint32_t area;      // as in its record
    uint32_t grew : 31; // the last round in which it grew, counted from 1
    uint32_t is_ripe : 1;
    uint32_t followers; // how many it has in this round
    union {
        uint32_t group; // the FollowerGroup in which they gather
        uint32_t label; // its number in the result
    };
} RegionNode;

typedef struct SEGMENT_ALIGNED {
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
    PixelWindow window;
    double pixel_heterogeneity, pixel_pair_heterogeneity; // of their shapes, which are all alike
    const uint32_t *labels; // of the whole image, or NULL. A pixel that has one already is left out
    // A region with a side this long is ripe: it merges no more, and those that choose it wait. 0 for none.
    uint32_t ripe_side;
    bool is_alone; // one thread does all the work, and need not pay for atomics

    RegionNode *nodes; // for each pixel or region that merging starts from
    void *regions;     // likewise
    RegionPair *pairs;
    uint32_t pair_count;
    const RegionPair *old_pairs; // the last round's; NULL in the first, where they are the pixel grid's
    uint8_t *marks;              // for each pair
    uint32_t *table;             // a hash table that finds duplicate pairs
    uint32_t *remaining;         // the old pairs that live on; it has the table's room, between rounds
    uint32_t table_size;
    uint64_t table_scale; // slots for each node, in 32.32 fixed point
    FollowerGroup *groups;
    void *group_regions; // the sum of each group's records
    RoundTally *tally;   // starts zeroed

    uint32_t round;
    uint32_t salt;          // added to the round in hashes, so that windows do not all break their ties alike
    double threshold;       // scale²
    float just_under;       // the greatest float under the threshold as a float
    double round_threshold; // lower in the first rounds of `best`
    bool pairs_by_rank;     // rather than by mutual choice
    uint32_t min_size;      // 0, until regions under this size are to merge at any cost
} MergeArgs;

// For each pixel: makes it a region, and marks its pairs to the right and below, at 2i and 2i + 1.
KERNEL_DECLARE(segment_start, MergeArgs);

// For each region, in place of that. Its node counts as grown, so segment_contract joins equal pairs and the
// next round costs them all.
KERNEL_DECLARE(segment_resume, MergeArgs);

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

// For each pair: frees a follower that was refused, and empties two slots of the table. The first pair also
// empties the slots that are left over.
KERNEL_DECLARE(segment_release, MergeArgs);

// For each pair: marks it if it remains, and otherwise hands its border to its duplicate, if any.
// `table` starts filled with SEGMENT_NONE.
KERNEL_DECLARE(segment_contract, MergeArgs);

// Turns a coral's particles into a tree of balls. Places are in fixed point until the balls are made, so that
// sums along a limb are the same in any order.
#pragma once

#include "kernels/coral/site.h"
#include "kernels/coral_model/tree.h"
#include "kernels/math/color.h"

#define TIP_TINT 0.4F // the share of the tint that comes from being near a tip

enum {
    SKELETON_UNIT = 4096, // steps of the fixed point in a lattice unit, which is also the longest link
    COMMON_SIZES = 64,    // most particles have fewer descendants than this
    EXTENT_RUN = 64,      // balls that one thread measures
};

typedef struct {
    Vec3 at;
    float radius;
    float tint;     // from 0 at the base to 1 at the tips
    int32_t parent; // an earlier ball that this one must be joined to, or -1
    float tip_tint; // what its tint would be if it were a tip
    uint32_t size;  // its particle and the descendants of that; 0 in a foot
    Color color;    // of its colony, for the boxes of a reef; or else 0
} Ball;

// `nearness` is 1 at a tip, and falls to 0 along the limb.
KERNEL_FN float ball_tint(const Ball *ball, float nearness) {
    return ball->tip_tint * (1 - TIP_TINT + TIP_TINT * nearness);
}

typedef struct {
    const Site *sites;
    const int32_t *parents;
    Site low, high; // the bounds of the whole coral's sites

    // A limb's radius is `tip` times its particles to the power `taper`.
    float tip, taper, common_radii[COMMON_SIZES];
    int32_t twig; // side branches of fewer links than this are drawn in towards their limb

    int32_t *depths; // links from the seed
    Subtree *subtrees;
    int32_t *greatest_depth; // one number, 1 at least
    uint64_t *heirs;         // the largest child's size above its index, or 0 for a tip

    // A run of heirs is a branch. These are its links' length as drawn, in fixed point.
    int32_t *branch_parents, *stretches;

    Site *places, *new_places; // in fixed point
    int32_t *colonies;         // for each particle, its seed; NULL unless they differ in colour
    const Color *colony_colors;
    Ball *balls;
} SkeletonArgs;

KERNEL_DECLARE(skeleton_count_links, SkeletonArgs);
KERNEL_DECLARE(skeleton_number_seeds, SkeletonArgs);
KERNEL_DECLARE(skeleton_start_subtrees, SkeletonArgs);
KERNEL_DECLARE(skeleton_find_heirs, SkeletonArgs);
KERNEL_DECLARE(skeleton_place_on_lattice, SkeletonArgs);
KERNEL_DECLARE(skeleton_start_branches, SkeletonArgs);
KERNEL_DECLARE(skeleton_stretch_links, SkeletonArgs); // leaves links in `places`
KERNEL_DECLARE(skeleton_ease, SkeletonArgs);          // from `places` to `new_places`
KERNEL_DECLARE(skeleton_shorten_links, SkeletonArgs); // from `places` to links in `new_places`
KERNEL_DECLARE(skeleton_make_balls, SkeletonArgs);

// In fixed point.
typedef struct {
    int32_t low[3], high[3]; // of the balls' surfaces
    uint64_t sums[3];        // of their centres, in two's complement
} BallExtent;

typedef struct {
    Ball *balls;
    uint32_t count, particle_count;
    BallExtent *extent;
    float least_radius;
} BallArgs;

KERNEL_DECLARE(skeleton_measure, BallArgs); // for each run
KERNEL_DECLARE(skeleton_thicken, BallArgs);

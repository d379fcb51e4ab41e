// The kernels of engine/closest_pair/neighbors.c.
//
// The tree is a heap of boxes over the sorted points. Node 1 is the root, the children of node n are 2n and
// 2n + 1, and each leaf has TREE_LEAF points that follow each other. A point's place is its position in the
// sorted order.
#pragma once

#include "kernels/points/earth.h"

enum {
    TREE_LEAF = 8,
    NEIGHBORS_MAX = 32,
};

typedef struct {
    Points points; // as they were given
    bool is_geodesic;
    PointGroups groups;
    const uint32_t *order; // for each place, the point's index
    Points sorted;         // by place; in space if they are geodesic
    PointBox *boxes;
    uint32_t leaves;     // a power of two, and so the first leaf's number
    uint32_t first_node; // of the level that is being made
    uint32_t wanted;     // neighbours of each point
    uint32_t *neighbors; // `wanted` for each point, nearest first, and then POINT_NONE
    double *distances;   // and then -1

    uint64_t *least;  // for each group, the bits of its least distance as rounded
    uint32_t *firsts; // for each group, the first point of its closest pair
    uint32_t *pairs;  // two for each group
    double *ends, *pair_distances;
} TreeArgs;

KERNEL_DECLARE(tree_bound_leaves, TreeArgs);
KERNEL_DECLARE(tree_bound_level, TreeArgs);
KERNEL_DECLARE(tree_search, TreeArgs);     // over places
KERNEL_DECLARE(tree_pick_pairs, TreeArgs); // over points
KERNEL_DECLARE(tree_list_pairs, TreeArgs); // over groups

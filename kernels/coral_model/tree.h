// Sums over a forest by pointer jumping (Wyllie 1979). In round k each node deals with its ancestor 2^k links
// up, so a tree that is a thousand links deep takes ten rounds. All sums are of whole numbers.
#pragma once

#include "kernels/runtime/kernel.h"

enum {
    TREE_MOST_ROUNDS = 32
};

typedef struct {
    uint32_t size;   // the node and its descendants
    int32_t deepest; // the greatest depth among them
} Subtree;

typedef struct {
    uint32_t count;
    int32_t *ancestors; // the parents at first, with -1 for a root
    int32_t *next_ancestors;
    uint32_t *is_busy; // for each round, whether any node still has an ancestor; zeros at first

    // For tree_jump_paths: `width` numbers for each node, and room for as many again.
    uint32_t width;
    int32_t *sums, *fetched_sums;

    // For tree_jump_subtrees: each node alone at first, and room for as many again.
    Subtree *subtrees, *sent_subtrees;
} TreeArgs;

KERNEL_DECLARE(tree_jump_paths, TreeArgs);
KERNEL_DECLARE(tree_jump_subtrees, TreeArgs);

// Sums over a forest in the back end's memory. A parent comes before its children, and a root's is -1.
#pragma once

#include "kernels/coral_model/tree.h"
#include "kernels/runtime/context.h"

// Each node has `width` numbers. Adds to them those of all its ancestors.
void tree_sum_paths(Context *context, const int32_t *parents, uint32_t count, int32_t *sums, uint32_t width);

// Each subtree describes its node alone at first, and then takes in all the node's descendants.
void tree_sum_subtrees(Context *context, const int32_t *parents, uint32_t count, Subtree *subtrees);

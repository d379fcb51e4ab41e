#include "kernels/coral_model/tree.h"

#include "kernels/runtime/shared_words.h"

// Returns the node's ancestor in this round, and notes the one for the next.
KERNEL_FN int32_t look_up_tree(const TreeArgs *a, uint32_t node, int round) {
    int32_t ancestor = a->ancestors[node];
    if (ancestor >= 0) {
        a->next_ancestors[node] = a->ancestors[ancestor];
        raise_u32(&a->is_busy[round], 1);
    }
    return ancestor;
}

// After round k, a node's sums cover the last 2^(k + 1) nodes of the path from its root.
TEAM_KERNEL(tree_jump_paths, TreeArgs) {
    for (int round = 0; round == 0 || a->is_busy[round - 1]; round++) {
        TEAM_FOR (i, a->count) {
            int32_t ancestor = look_up_tree(a, i, round);
            for (uint32_t part = 0; part < a->width && ancestor >= 0; part++)
                a->fetched_sums[i * a->width + part] = a->sums[ancestor * a->width + part];
        }
        team_sync(team);
        TEAM_FOR (i, a->count) {
            if (a->ancestors[i] < 0)
                continue;
            for (uint32_t part = 0; part < a->width; part++)
                a->sums[i * a->width + part] += a->fetched_sums[i * a->width + part];
            a->ancestors[i] = a->next_ancestors[i];
        }
        team_sync(team);
    }
}

// After round k, a node's subtree covers the descendants that are fewer than 2^(k + 1) links below it.
TEAM_KERNEL(tree_jump_subtrees, TreeArgs) {
    for (int round = 0; round == 0 || a->is_busy[round - 1]; round++) {
        TEAM_FOR (i, a->count) {
            if (look_up_tree(a, i, round) >= 0)
                a->sent_subtrees[i] = a->subtrees[i];
        }
        team_sync(team);
        TEAM_FOR (i, a->count) {
            if (a->ancestors[i] < 0)
                continue;
            Subtree *above = &a->subtrees[a->ancestors[i]];
            atomic_add_u32(&above->size, a->sent_subtrees[i].size);
            atomic_max_i32(&above->deepest, a->sent_subtrees[i].deepest);
            a->ancestors[i] = a->next_ancestors[i];
        }
        team_sync(team);
    }
}

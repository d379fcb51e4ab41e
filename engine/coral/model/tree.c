// Pointer jumping does ten times the work of one sweep through the nodes. That pays only on a GPU, so the CPU
// sweeps. The sums are of whole numbers, and so the same either way.
#include "engine/coral/model/tree.h"

#include "kernels/math/math.h"

static TreeArgs start_jumping(Context *context, const int32_t *parents, uint32_t count) {
    TreeArgs args = {.count = count,
                     .ancestors = CONTEXT_NEW(context, int32_t, count),
                     .next_ancestors = CONTEXT_NEW(context, int32_t, count),
                     .is_busy = CONTEXT_NEW_ZEROED(context, uint32_t, TREE_MOST_ROUNDS)};
    context_copy(context, args.ancestors, parents, count * sizeof *parents);
    return args;
}

static void sweep_paths(const int32_t *parents, uint32_t count, int32_t *sums, uint32_t width) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t part = 0; part < width && parents[i] >= 0; part++)
            sums[i * width + part] += sums[parents[i] * width + part];
}

static void sweep_subtrees(const int32_t *parents, uint32_t count, Subtree *subtrees) {
    for (uint32_t i = count; i-- > 0;) {
        if (parents[i] < 0)
            continue;
        Subtree *above = &subtrees[parents[i]];
        above->size += subtrees[i].size;
        above->deepest = MAX(above->deepest, subtrees[i].deepest);
    }
}

void tree_sum_paths(Context *context, const int32_t *parents, uint32_t count, int32_t *sums, uint32_t width) {
    if (!context_ok(context))
        return;
    if (!context->backend->is_gpu) {
        sweep_paths(parents, count, sums, width);
        return;
    }
    uint64_t mark = context_mark(context);
    TreeArgs args = start_jumping(context, parents, count);
    args.width = width;
    args.sums = sums;
    args.fetched_sums = CONTEXT_NEW(context, int32_t, (size_t)count * width);
    tree_jump_paths(context, count, &args);
    context_release(context, mark);
}

void tree_sum_subtrees(Context *context, const int32_t *parents, uint32_t count, Subtree *subtrees) {
    if (!context_ok(context))
        return;
    if (!context->backend->is_gpu) {
        sweep_subtrees(parents, count, subtrees);
        return;
    }
    uint64_t mark = context_mark(context);
    TreeArgs args = start_jumping(context, parents, count);
    args.subtrees = subtrees;
    args.sent_subtrees = CONTEXT_NEW(context, Subtree, count);
    tree_jump_subtrees(context, count, &args);
    context_release(context, mark);
}

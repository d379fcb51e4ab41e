// Sorts each group along Hilbert's curve through its box. The points of a cell that turns out crowded are
// sorted again within their own box, and so on. Points of wildly different scales could take a hundred such
// passes, so later ones cut a box by the number of doubles in it, which has only 64 bits.
#include "engine/closest_pair/order.h"

#include "kernels/closest_pair/order.h"
#include "kernels/runtime/primitives.h"

enum {
    CELL_BITS = 44, // of a key; more would sort slower, and fewer need a second pass more often
    PASSES_BY_LENGTH = 2,
};

// Returns whether another pass is needed.
static bool sort_crowds(Context *context, OrderArgs *args, uint32_t crowd_count) {
    int crowd_bits = bits_needed(crowd_count - 1), dimensions = args->points.dimensions;
    args->bits = MIN(CELL_BITS, 64 - crowd_bits) / dimensions;
    args->boxes = CONTEXT_NEW_ZEROED(context, uint64_t, (size_t)crowd_count * BOX_KEYS);
    order_bound(context, (args->count + ORDER_RUN - 1) / ORDER_RUN, args);
    order_make_keys(context, args->count, args);
    context_free(context, args->boxes);
    primitive_sort(context, args->keys, args->indices, args->count, crowd_bits + dimensions * args->bits);
    uint32_t is_unfinished;
    context_fill(context, args->is_unfinished, 0, sizeof is_unfinished);
    order_settle(context, args->count, args);
    context_download(context, &is_unfinished, args->is_unfinished, sizeof is_unfinished);
    return is_unfinished;
}

// Leaves the points of the crowded cells for the next pass, and returns how many such cells there are.
static uint32_t keep_crowds(Context *context, OrderArgs *args) {
    uint32_t *kept = CONTEXT_NEW(context, uint32_t, args->count);
    args->kept = kept;
    args->kept_count = primitive_compact(context, args->is_crowded, args->count, kept);
    args->next_indices = CONTEXT_NEW(context, uint32_t, args->kept_count);
    args->next_slots = CONTEXT_NEW(context, uint32_t, args->kept_count);
    args->next_crowds = CONTEXT_NEW(context, uint32_t, args->kept_count);
    order_pass_on(context, args->kept_count, args);
    context_free(context, kept);
    if (args->slots) {
        context_free(context, args->indices);
        context_free(context, args->slots);
        context_free(context, args->crowds);
    }
    args->count = args->kept_count;
    args->indices = args->next_indices;
    args->slots = args->next_slots;
    args->crowds = args->next_crowds;
    return primitive_scan(context, args->next_crowds, args->count);
}

uint32_t *order_in_space(Context *context, const Points *points, const PointGroups *groups) {
    uint32_t *order = CONTEXT_NEW(context, uint32_t, points->count), crowd_count = groups->count;
    uint64_t mark = context_mark(context);
    OrderArgs args = {.points = *points,
                      .count = points->count,
                      .indices = order,
                      .crowds = groups->ids,
                      .keys = CONTEXT_NEW(context, uint64_t, points->count),
                      .order = order,
                      .is_crowded = CONTEXT_NEW(context, uint8_t, points->count),
                      .is_unfinished = CONTEXT_NEW(context, uint32_t, 1)};
    for (int pass = 1; sort_crowds(context, &args, crowd_count); pass++) {
        crowd_count = keep_crowds(context, &args);
        args.counts_doubles = pass >= PASSES_BY_LENGTH;
    }
    context_release(context, mark);
    return order;
}

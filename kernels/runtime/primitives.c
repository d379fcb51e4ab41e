#include "kernels/runtime/primitives.h"

#include "kernels/runtime/profile.h"
#include "kernels/runtime/progress.h"

static bool may_begin(Context *context) {
    progress_keep_up(context);
    return context_ok(context);
}

uint32_t primitive_scan(Context *context, uint32_t *values, size_t count) {
    if (count == 0 || !may_begin(context))
        return 0;
    double began = profile_begin(context);
    uint32_t total = context->backend->scan(context, values, count);
    profile_end(context, "(scan)", began);
    return context->status == STATUS_OK ? total : 0;
}

uint32_t primitive_compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices) {
    if (count == 0 || !may_begin(context))
        return 0;
    double began = profile_begin(context);
    uint32_t kept = context->backend->compact(context, keep, count, indices);
    profile_end(context, "(compact)", began);
    return context->status == STATUS_OK ? kept : 0;
}

void primitive_sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits) {
    if (count < 2 || key_bits == 0 || !may_begin(context))
        return;
    double began = profile_begin(context);
    uint64_t mark = context_mark(context);
    context->backend->sort(context, keys, values, count, key_bits);
    context_release(context, mark);
    profile_end(context, "(sort)", began);
}

uint64_t primitive_reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction) {
    if (!may_begin(context))
        return 0;
    if (count == 0)
        return reduction == REDUCE_MIN ? UINT64_MAX : 0;
    double began = profile_begin(context);
    uint64_t answer = context->backend->reduce(context, values, count, reduction);
    profile_end(context, "(reduce)", began);
    return context->status == STATUS_OK ? answer : 0;
}

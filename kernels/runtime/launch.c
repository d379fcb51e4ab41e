// Hands a kernel to the context's back end.
#include "kernels/runtime/profile.h"
#include "kernels/runtime/progress.h"

#include <assert.h>

// A GPU queues its launches. One of this many indices is waited for, or else seconds of work could pile up
// between two reports of progress. The wait costs little beside such a launch.
#define LARGE_LAUNCH (1 << 22)

void kernel_launch(Context *context, const Kernel *kernel, size_t count, const void *args) {
    progress_keep_up(context);
    if (count == 0 || !context_ok(context))
        return;
    assert(count <= UINT32_MAX);
    double began = profile_begin(context);
    context->backend->launch(context, kernel, (uint32_t)count, args);
    if (count >= LARGE_LAUNCH && context->on_progress && context->status == STATUS_OK)
        context->backend->finish(context);
    profile_end(context, kernel->name, began);
}

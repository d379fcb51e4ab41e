// Loops of plain C on the context's CPU threads.
#include "kernels/runtime/context.h"

#include "kernels/math/math.h"
#include "kernels/runtime/crew.h"
#include "kernels/runtime/progress.h"
#include "kernels/runtime/wait.h"

int context_threads(const Context *context) {
    return context->threads;
}

int context_cores(const Context *context) {
    int cores = context->cores;
    return cores > 0 ? MIN(cores, context->threads) : context->threads;
}

typedef struct {
    Context *context;
    size_t count;
    void (*work)(void *state, size_t index, int thread);
    void *state;
    _Alignas(CACHE_LINE) atomic_size_t next_index;
} Loop;

// A helper leaves early if the context loses cores, so that even a long loop hands them over at once.
static void take_indices(void *state, Team team) {
    Loop *loop = state;
    int thread = (int)team.rank;
    while (thread < context_cores(loop->context) && !context_interrupted(loop->context)) {
        size_t index = loop->next_index++;
        if (index >= loop->count)
            return;
        loop->work(loop->state, index, thread);
        // Not on a GPU, where the loop may be a transfer whose buffers another job would then take.
        if (thread == 0 && !loop->context->backend->is_gpu)
            progress_keep_up(loop->context);
    }
}

void context_parallel(Context *context, size_t count, void (*work)(void *state, size_t index, int thread),
                      void *state) {
    if (!context_ok(context))
        return;
    Loop loop = {.context = context, .count = count, .work = work, .state = state};
    size_t cores = (size_t)context_cores(context), threads = MIN(count, cores);
    if (threads > 1)
        crew_share((uint32_t)threads, take_indices, &loop);
    else
        take_indices(&loop, (Team){.rank = 0, .size = 1});
    context_ok(context);
}

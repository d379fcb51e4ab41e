#include "kernels/runtime/progress.h"

#include "kernels/math/math.h"

void progress_end_stage(Context *context) {
    if (context->stage)
        context->stage->ms += clock_ms() - context->stage_began_ms;
    context->stage = NULL;
}

static void begin_stage(Context *context, const char *name) {
    progress_end_stage(context);
    int index = 0;
    while (index < context->stage_count && strcmp(context->stages[index].name, name) != 0)
        index++;
    if (index == CONTEXT_MAX_STAGES)
        return;
    if (index == context->stage_count)
        context->stages[context->stage_count++] = (Stage){.name = name};
    context->stage = &context->stages[index];
    context->stage_began_ms = clock_ms();
}

static void report(Context *context, const char *stage) {
    if (!context->on_progress)
        return;
    context->on_progress(context->listener, stage, context->fraction);
    context->reported_ms = clock_ms();
}

bool context_progress(Context *context, const char *stage, double fraction) {
    bool is_new_stage = !context->stage || strcmp(context->stage->name, stage) != 0;
    // Queued kernels count for the stage that launched them, and so does their failure.
    if (is_new_stage && context->stage && context_ok(context))
        context->backend->finish(context);
    if (!context_ok(context))
        return false;
    if (is_new_stage)
        begin_stage(context, stage);
    context->fraction = CLAMP(fraction, 0.0, 1.0);
    report(context, stage);
    return context_ok(context);
}

void progress_keep_up(Context *context) {
    if (context->on_progress && context->stage && clock_ms() - context->reported_ms >= PROGRESS_INTERVAL_MS &&
        context_ok(context))
        report(context, context->stage->name);
}

// A batch at most doubles, because the rounds of a growing thing get slower.
uint32_t progress_rounds_per_batch(uint32_t rounds, double ms, uint32_t most) {
    double fitting = rounds * PROGRESS_INTERVAL_MS / MAX(ms, PROGRESS_INTERVAL_MS / 2);
    return (uint32_t)CLAMP(fitting, 1.0, (double)most);
}

// The context's status, progress and launches. Its memory is in arena.c.
#include "kernels/context.h"

#include "kernels/math.h"
#include "kernels/profile.h"

#include <assert.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void context_open(Context *context, const Backend *backend, int threads) {
    *context = (Context){
        .backend = backend,
        .threads = threads > 0 ? threads : backend_cpu_count(),
        .profile = profile_open(),
    };
}

static void end_stage(Context *context) {
    if (context->stage)
        context->stage->ms += clock_ms() - context->stage_began_ms;
    context->stage = NULL;
}

void context_close(Context *context) {
    end_stage(context);
    context_release(context, 0);
    profile_close(context->profile);
    context->profile = NULL;
}

int context_threads(const Context *context) {
    return context->threads;
}

bool context_fail(Context *context, Status status, const char *format, ...) {
    // A lost device outranks what came before it, because the owner must end the process.
    if (context->status != STATUS_OK && status != STATUS_DEVICE_LOST)
        return false;
    context->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    return false;
}

bool context_interrupted(const Context *context) {
    return context->cancel || (context->deadline_ms > 0 && clock_ms() > context->deadline_ms);
}

bool context_ok(Context *context) {
    if (context->status != STATUS_OK)
        return false;
    if (!context_interrupted(context))
        return true;
    if (context->cancel)
        return context_fail(context, STATUS_CANCELED, "the job was canceled");
    return context_fail(context, STATUS_TIMED_OUT, "the work took longer than the job timeout");
}

static void begin_stage(Context *context, const char *name) {
    if (context->stage && context->status == STATUS_OK)
        context->backend->finish(context); // so that queued kernels count for the stage that began them
    end_stage(context);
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

bool context_progress(Context *context, const char *stage, double fraction) {
    if (!context->stage || strcmp(context->stage->name, stage) != 0)
        begin_stage(context, stage);
    if (context->on_progress)
        context->on_progress(context->listener, stage, CLAMP(fraction, 0.0, 1.0));
    return context_ok(context);
}

void context_warn(Context *context, const char *code, const char *format, ...) {
    for (int i = 0; i < context->warning_count; i++)
        if (strcmp(context->warnings[i].code, code) == 0)
            return;
    if (context->warning_count == CONTEXT_MAX_WARNINGS)
        return;
    Warning *warning = &context->warnings[context->warning_count++];
    warning->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->detail, sizeof warning->detail, format, arguments);
    va_end(arguments);
}

void context_parallel(Context *context, size_t count, void (*work)(void *state, size_t index, int thread),
                      void *state) {
    if (!context_ok(context))
        return;
    if (count == 1 || context->threads == 1) {
        for (size_t index = 0; index < count && !context_interrupted(context); index++)
            work(state, index, 0);
    } else {
        // Always the whole team: the OpenMP runtime ends and restarts threads when its size changes.
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
        for (size_t index = 0; index < count; index++)
            if (!context_interrupted(context))
                work(state, index, omp_get_thread_num());
    }
    context_ok(context);
}

void kernel_launch(Context *context, const Kernel *kernel, size_t count, const void *args) {
    if (count == 0 || !context_ok(context))
        return;
    assert(count <= UINT32_MAX);
    double began = profile_begin(context);
    context->backend->launch(context, kernel, (uint32_t)count, args);
    profile_end(context, kernel->name, began);
}

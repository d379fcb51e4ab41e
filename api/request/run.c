#include "api/request/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void run_open(Run *run, const Request *request, const Backend *backend, int threads, size_t memory) {
    *run = (Run){.request = request, .load_ms = NAN, .compute_ms = NAN};
    snprintf(run->label.type, sizeof run->label.type, "%s", request->type->name);
    context_open(&run->loading, backend_cpu(), threads);
    context_open(&run->computing, backend, threads);
    run->loading.warnings = run->computing.warnings = &run->warnings;
    run->loading.loads_for_gpu = backend->is_gpu;
    size_t mapped = request_input_bytes(request);
    if (memory > 0)
        run->loading.memory_limit = memory > mapped ? memory - mapped : 1;
}

bool run_load(Run *run) {
    const Request *request = run->request;
    double began = clock_ms();
    if (request->type->load)
        run->loaded = request->type->load(&run->loading, request->params);
    run->load_ms = clock_ms() - began;
    return context_ok(&run->loading);
}

bool run_compute(Run *run) {
    Context *context = &run->computing;
    if (run->loading.memory_limit > 0)
        context->memory_limit = run->loading.memory_limit - run->loading.host_bytes + 1;
    double began = clock_ms();
    if (context_ok(context))
        run->request->type->run(context, run->request->params, run->loaded, &run->result);
    if (context_ok(context))
        context->backend->finish(context);
    run->compute_ms = clock_ms() - began;
    context_close(context);
    context_close(&run->loading);
    run->loaded = NULL;
    return context->status == STATUS_OK;
}

void run_digest(Run *run) {
    result_digest(&run->result, run->label.digest);
}

bool run_all(Run *run) {
    if (!run_load(run) || !run_compute(run))
        return false;
    run_digest(run);
    return true;
}

void run_cancel(Run *run) {
    run->loading.cancel = true;
    run->computing.cancel = true;
}

const Context *run_failure(const Run *run) {
    if (run->loading.status != STATUS_OK)
        return &run->loading;
    return run->computing.status != STATUS_OK ? &run->computing : NULL;
}

void run_close(Run *run) {
    context_close(&run->computing);
    context_close(&run->loading);
    result_free(&run->result);
    free(run->warnings.items);
    run->warnings = (Warnings){0};
}

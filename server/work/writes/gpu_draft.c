#include "server/work/writes/gpu_draft.h"

#include "kernels/math/math.h"
#include "server/system/log.h"
#include "server/system/metrics.h"

#include <float.h>

// A rough model of the GPU's time, from that of one core.
#define GPU_START_MS 1.0
#define GPU_SPEED_UP 100
// The kernels of a format are many and small, so they keep the cores busy only part of the time.
#define CORE_EFFICIENCY 0.5

typedef struct {
    Draft *draft;
    const Backend *gpu;
} GpuDraft;

static void make_on_gpu(void *user) {
    const GpuDraft *work = user;
    draft_make(work->draft, work->gpu);
}

// How long the write may wait for the GPU and still gain by it. This is negative if it never would.
static double worthwhile_wait_ms(const Hardware *hardware, Draft *draft, double gpu_ms) {
    if (hardware->always_gpu)
        return DBL_MAX;
    double cores = MAX(1, CORE_EFFICIENCY * context_cores(draft->call.context));
    return draft_cpu_ms(draft) / cores - gpu_ms;
}

static void report(const Workshop *workshop, const Job *job, const WriteCall *call) {
    const Context *context = call->context;
    if (context->status == STATUS_OK)
        metrics_add(METRIC_GPU_FORMATS, 1, "type=\"%s\",format=\"%s\"", job->type, call->format->name);
    if (context->status == STATUS_DEVICE_LOST) {
        log_event("error", "device_lost",
                  json_pack("{ss ss ss}", "job", job->id, "format", call->format->name, "detail",
                            context->message));
        workshop->on_device_lost(workshop->user);
    }
}

bool gpu_draft_make(const Workshop *workshop, const Job *job, Draft *draft) {
    double cpu_ms = workshop->gpu_worker && context_ok(draft->call.context) ? draft_cpu_ms(draft) : 0;
    if (cpu_ms == 0)
        return false;
    double gpu_ms = GPU_START_MS + cpu_ms / GPU_SPEED_UP;
    GpuCall call = {make_on_gpu, &(GpuDraft){draft, workshop->hardware->gpu}, gpu_ms > SHORT_GPU_MS, gpu_ms};
    if (!gpu_worker_run_within(workshop->gpu_worker, &call,
                               worthwhile_wait_ms(workshop->hardware, draft, gpu_ms)))
        return false;
    report(workshop, job, &draft->call);
    return true;
}

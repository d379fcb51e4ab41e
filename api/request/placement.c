// Chooses the back end that a request runs on, and how much host memory to reserve for it.
#include "api/request/request.h"

// What any job takes besides its estimate: stacks, buffers and the request itself.
#define JOB_OVERHEAD ((size_t)4 << 20)

static bool refuse_device(Problem *problem, const char *why) {
    Faults faults = {0};
    faults_add(&faults, "device", "is \"gpu\", but there is no GPU to use: %s", why ? why : "none was found");
    return faults_finish(&faults, problem);
}

static Placement placement_on(const Backend *backend, const Request *request, Estimate estimate) {
    size_t loading = JOB_OVERHEAD + request_input_bytes(request) + estimate.host_bytes;
    size_t computing = backend->is_gpu ? estimate.result_bytes : estimate.work_bytes;
    return (Placement){backend, loading + computing, estimate};
}

static bool fits_host(const Hardware *hardware, const Placement *placement) {
    return hardware->memory == 0 || placement->memory <= hardware->memory;
}

// A job that is too large for the host is not refused just because the card is busy at this moment.
static bool auto_means_gpu(const Hardware *hardware, const Placement *on_cpu) {
    const Backend *gpu = hardware->gpu;
    const Estimate *estimate = &on_cpu->estimate;
    if (!gpu)
        return false;
    if (!fits_host(hardware, on_cpu))
        return estimate->work_bytes <= gpu->memory_total;
    return (estimate->prefers_gpu || hardware->always_gpu) && estimate->work_bytes <= gpu->memory_free();
}

bool request_place(const Request *request, const Hardware *hardware, Placement *placement, Problem *problem) {
    if (request->device == DEVICE_GPU && !hardware->gpu)
        return refuse_device(problem, hardware->why_no_gpu);
    *placement = placement_on(backend_cpu(), request, request->type->estimate(request->params));
    // A job that insists on the GPU is given its chance there, whatever the estimate says.
    if (request->device == DEVICE_GPU ||
        (request->device == DEVICE_AUTO && auto_means_gpu(hardware, placement)))
        *placement = placement_on(hardware->gpu, request, placement->estimate);
    return fits_host(hardware, placement) ||
           problem_set(problem, 422, "limit_exceeded",
                       "the job needs up to %zu MiB of memory, and --max-memory leaves a job %zu MiB",
                       (placement->memory >> 20) + 1, hardware->memory >> 20);
}

bool request_fall_back(const Request *request, const Hardware *hardware, Placement *placement) {
    Placement on_cpu = placement_on(backend_cpu(), request, placement->estimate);
    if (request->device != DEVICE_AUTO || !placement->backend->is_gpu || !fits_host(hardware, &on_cpu))
        return false;
    *placement = on_cpu;
    return true;
}

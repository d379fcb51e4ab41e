// The CUDA back end: opens the card, and launches kernels on it.
#include "kernels/runtime/gpu.h"

#include "kernels/math/math.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define WARM_HEAP_BYTES (128 << 20)
#define LARGEST_HEAP_BLOCK (32 << 20) // the most that glibc allows

static struct {
    struct cudaDeviceProp properties;
    char problem[256]; // why the card cannot be used
} card;

static void gpu_copy(Context *context, void *to, const void *from, size_t bytes) {
    gpu_check(context, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, 0), "a copy");
}

static void gpu_fill(Context *context, void *to, int byte, size_t bytes) {
    gpu_check(context, cudaMemsetAsync(to, byte, bytes, 0), "a fill");
}

static void gpu_finish(Context *context) {
    gpu_check(context, cudaStreamSynchronize(0), "a kernel");
    gpu_note_memory_held();
}

// A team's blocks wait for each other, so no more may start than fit on the card at once.
static cudaError_t launch_team(const void *entry, dim3 grid, dim3 block, void **arguments) {
    int resident = 0;
    cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, entry, KERNEL_BLOCK, 0);
    if (error != cudaSuccess)
        return error;
    grid.x = MIN(grid.x, (unsigned)(resident * card.properties.multiProcessorCount));
    return cudaLaunchCooperativeKernel(entry, grid, block, arguments, 0, 0);
}

static void gpu_launch(Context *context, const Kernel *kernel, uint32_t count, const void *args) {
    void *arguments[] = {(void *)args, &count};
    dim3 grid = {(count - 1) / KERNEL_BLOCK + 1, 1, 1}, block = {KERNEL_BLOCK, 1, 1};
    const void *entry = kernel->gpu_entry();
    cudaError_t error = kernel->run_team ? launch_team(entry, grid, block, arguments)
                                         : cudaLaunchKernel(entry, grid, block, arguments, 0, 0);
    gpu_check(context, error, kernel->name);
}

static Backend backend = {
    .is_gpu = true,
    .description = card.properties.name,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .upload = gpu_upload,
    .download = gpu_download,
    .copy = gpu_copy,
    .fill = gpu_fill,
    .launch = gpu_launch,
    .finish = gpu_finish,
    .scan = gpu_scan,
    .compact = gpu_compact,
    .sort = gpu_sort,
    .reduce = gpu_reduce,
    .memory_held = gpu_memory_held,
    .memory_free = gpu_memory_free,
};

// Downloading into pages that were never touched takes three times as long as into used ones, so malloc
// is asked to keep some of what a job frees, as the pool does on the card.
static void keep_heap_warm(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, WARM_HEAP_BYTES);
}

static void open_card(void) {
    // Load all kernels now. Otherwise the first job of each type would wait for its own.
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
    cudaError_t error = cudaGetDeviceProperties(&card.properties, 0);
    if (error == cudaSuccess)
        error = gpu_probe_code();
    if (error == cudaSuccess && !card.properties.cooperativeLaunch)
        error = cudaErrorNotSupported;
    if (error == cudaSuccess)
        gpu_open_memory(&card.properties);
    if (error == cudaSuccess)
        error = gpu_open_staging();
    if (error == cudaSuccess)
        keep_heap_warm();
    backend.memory_total = card.properties.totalGlobalMem;
    if (error == cudaErrorInsufficientDriver)
        snprintf(card.problem, sizeof card.problem, "no NVIDIA driver for CUDA %d is installed",
                 CUDART_VERSION / 1000);
    else if (error != cudaSuccess)
        snprintf(card.problem, sizeof card.problem, "CUDA reports: %s", cudaGetErrorString(error));
}

const Backend *backend_gpu(const char **why) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_card);
    *why = card.problem;
    return card.problem[0] ? NULL : &backend;
}

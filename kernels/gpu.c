// The CUDA back end. Device memory comes from a pool that keeps what a job frees for the next one,
// because taking it from the driver can cost more than the job.
#include "kernels/gpu.h"

#include "kernels/math.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define WARM_POOL_BYTES ((size_t)1 << 30)
#define WARM_HEAP_BYTES (128 << 20)
#define LARGEST_HEAP_BLOCK (32 << 20) // the most that glibc allows

static struct {
    struct cudaDeviceProp properties;
    cudaMemPool_t pool;
    atomic_size_t memory_held;
    char problem[256]; // why the card cannot be used
} card;

bool gpu_check(Context *context, cudaError_t error, const char *action) {
    if (error == cudaSuccess)
        return true;
    // Reading an error clears it, unless it has spoilt the CUDA context for good.
    cudaGetLastError();
    if (cudaDeviceSynchronize() != cudaSuccess)
        return context_fail(context, STATUS_DEVICE_LOST, "the GPU failed in %s: %s (CUDA error %d)", action,
                            cudaGetErrorString(error), (int)error);
    if (error == cudaErrorMemoryAllocation)
        return context_fail(context, STATUS_OUT_OF_MEMORY, "the job does not fit the GPU's free memory");
    return context_fail(context, STATUS_INTERNAL, "the GPU refused %s: %s (CUDA error %d)", action,
                        cudaGetErrorString(error), (int)error);
}

static void note_memory_held(void) {
    uint64_t bytes = 0;
    cudaMemPoolGetAttribute(card.pool, cudaMemPoolAttrReservedMemCurrent, &bytes);
    card.memory_held = bytes;
}

static size_t gpu_memory_held(void) {
    return card.memory_held;
}

static void *gpu_allocate(Context *context, size_t bytes) {
    void *memory = NULL;
    return gpu_check(context, cudaMallocAsync(&memory, bytes, 0), "an allocation") ? memory : NULL;
}

static void gpu_release(void *memory) {
    cudaFreeAsync(memory, 0);
}

static void gpu_copy(Context *context, void *to, const void *from, size_t bytes) {
    gpu_check(context, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, 0), "a copy");
}

static void gpu_fill(Context *context, void *to, int byte, size_t bytes) {
    gpu_check(context, cudaMemsetAsync(to, byte, bytes, 0), "a fill");
}

static void gpu_finish(Context *context) {
    gpu_check(context, cudaStreamSynchronize(0), "a kernel");
    note_memory_held();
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

static cudaError_t open_pool(void) {
    uint64_t keep = card.properties.totalGlobalMem / 4;
    cudaError_t error = cudaDeviceGetDefaultMemPool(&card.pool, 0);
    if (error == cudaSuccess)
        error = cudaMemPoolSetAttribute(card.pool, cudaMemPoolAttrReleaseThreshold, &keep);
    void *memory = NULL;
    if (error == cudaSuccess && cudaMallocAsync(&memory, MIN(WARM_POOL_BYTES, keep / 2), 0) == cudaSuccess)
        cudaFreeAsync(memory, 0);
    cudaGetLastError(); // a card too full to warm the pool may still run small jobs
    note_memory_held();
    return error;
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
};

// Downloading into pages that were never touched takes three times as long as into used ones, so malloc
// is asked to keep some of what a job frees, as the pool does on the card.
static void keep_heap_warm(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, WARM_HEAP_BYTES);
}

static void open_card(void) {
    setenv("CUDA_MODULE_LOADING", "EAGER", 0); // or the first job of each type pays for loading its kernels
    cudaError_t error = cudaGetDeviceProperties(&card.properties, 0);
    if (error == cudaSuccess)
        error = gpu_probe_code();
    if (error == cudaSuccess && !card.properties.cooperativeLaunch)
        error = cudaErrorNotSupported;
    if (error == cudaSuccess)
        error = open_pool();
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

// The card's memory. It comes from a pool that keeps what a job frees for the next one, because taking it
// from the driver can cost more than the job. Some virtual GPUs have no pools, and there every block is a
// plain allocation. SPRAWL_GPU_POOL=0 in the environment makes any card work that way.
#include "kernels/runtime/gpu.h"

#include "kernels/math/math.h"

#include <stdlib.h>

#define KEPT_SHARE 4 // the pool keeps up to one part in this many of the card
#define WARM_POOL_BYTES ((size_t)1 << 30)
#define FREE_BYTES_FRESH_MS 100.0 // the driver is asked for the free memory no more often than this

static struct {
    cudaMemPool_t pool; // NULL if allocations are plain
    atomic_size_t held_bytes;
    atomic_size_t free_bytes;
    _Atomic double free_bytes_asked_ms;
} memory;

static size_t pool_bytes(enum cudaMemPoolAttr attribute) {
    uint64_t bytes = 0;
    if (memory.pool)
        cudaMemPoolGetAttribute(memory.pool, attribute, &bytes);
    return bytes;
}

void gpu_note_memory_held(void) {
    if (memory.pool)
        memory.held_bytes = pool_bytes(cudaMemPoolAttrReservedMemCurrent);
}

size_t gpu_memory_held(void) {
    return memory.held_bytes;
}

static void note_memory_free(void) {
    memory.free_bytes_asked_ms = clock_ms();
    size_t unclaimed, total;
    if (cudaMemGetInfo(&unclaimed, &total) != cudaSuccess)
        return;
    size_t reserved = pool_bytes(cudaMemPoolAttrReservedMemCurrent);
    size_t used = pool_bytes(cudaMemPoolAttrUsedMemCurrent);
    memory.free_bytes = unclaimed + (reserved > used ? reserved - used : 0);
}

size_t gpu_memory_free(void) {
    if (clock_ms() - memory.free_bytes_asked_ms > FREE_BYTES_FRESH_MS)
        note_memory_free();
    return memory.free_bytes;
}

void *gpu_allocate(Context *context, size_t bytes) {
    void *block = NULL;
    cudaError_t error = memory.pool ? cudaMallocAsync(&block, bytes, 0) : cudaMalloc(&block, bytes);
    if (!gpu_check(context, error, "an allocation"))
        return NULL;
    if (!memory.pool)
        memory.held_bytes += bytes;
    return block;
}

void gpu_release(void *block, size_t bytes) {
    if (memory.pool) {
        cudaFreeAsync(block, 0);
        return;
    }
    cudaStreamSynchronize(0); // queued kernels may still use the block
    cudaFree(block);
    memory.held_bytes -= bytes;
}

static bool may_use_pool(const struct cudaDeviceProp *properties) {
    const char *wanted = getenv("SPRAWL_GPU_POOL");
    return properties->memoryPoolsSupported && !(wanted && strcmp(wanted, "0") == 0);
}

// NULL if the driver will not give one.
static cudaMemPool_t open_pool(size_t card_bytes) {
    cudaMemPool_t pool;
    uint64_t keep = card_bytes / KEPT_SHARE;
    if (cudaDeviceGetDefaultMemPool(&pool, 0) != cudaSuccess ||
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep) != cudaSuccess)
        return NULL;
    // A card that is too full to warm the pool may still run small jobs.
    void *block = NULL;
    if (cudaMallocAsync(&block, MIN(WARM_POOL_BYTES, keep / 2), 0) == cudaSuccess)
        cudaFreeAsync(block, 0);
    cudaStreamSynchronize(0);
    return pool;
}

void gpu_open_memory(const struct cudaDeviceProp *properties) {
    if (may_use_pool(properties))
        memory.pool = open_pool(properties->totalGlobalMem);
    cudaGetLastError(); // forgets a failure above, which the first job would otherwise get
    gpu_note_memory_held();
    note_memory_free();
}

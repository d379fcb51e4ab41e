// What the parts of the CUDA back end share. All work goes to the default stream, in order.
#pragma once

#include "kernels/runtime/context.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

// gpu_error.c. Records an error on the context, and returns whether there was none.
bool gpu_check(Context *context, cudaError_t error, const char *action);

// gpu_memory.c
void gpu_open_memory(const struct cudaDeviceProp *properties);
void *gpu_allocate(Context *context, size_t bytes);
void gpu_release(void *block, size_t bytes);
void gpu_note_memory_held(void); // brings gpu_memory_held up to date
size_t gpu_memory_held(void);
size_t gpu_memory_free(void);

// gpu_transfer.c
cudaError_t gpu_open_staging(void);
void gpu_upload(Context *context, void *to, const void *from, size_t bytes);
void gpu_download(Context *context, void *to, const void *from, size_t bytes);

// gpu_primitives.cu
uint32_t gpu_scan(Context *context, uint32_t *values, size_t count);
uint32_t gpu_compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices);
void gpu_sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits);
uint64_t gpu_reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction);
cudaError_t gpu_probe_code(void); // whether this program holds code that the card can run

#ifdef __cplusplus
}
#endif

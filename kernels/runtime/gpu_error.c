// Turns CUDA's errors into a context's status.
#include "kernels/runtime/gpu.h"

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

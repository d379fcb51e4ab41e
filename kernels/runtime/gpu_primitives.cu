// The CUDA back end's primitives: thin wrappers around CUB.
#include "kernels/runtime/gpu.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace {

// CUB is called twice: to learn how much scratch memory it needs, and to work.
template <typename Call> void run(Context *context, const char *action, Call call) {
    size_t bytes = 0;
    if (!context_ok(context) || !gpu_check(context, call(nullptr, bytes), action))
        return;
    void *scratch = context_alloc(context, bytes, 1);
    if (scratch)
        gpu_check(context, call(scratch, bytes), action);
    context_free(context, scratch);
}

// Reads a value from the device and frees it.
template <typename Value> Value take(Context *context, Value *on_device) {
    Value value;
    context_download(context, &value, on_device, sizeof value);
    context_free(context, on_device);
    return value;
}

__global__ void add_last(uint32_t *total, const uint32_t *last) {
    *total += *last;
}

struct Combine {
    Reduction reduction;

    __host__ __device__ uint64_t operator()(uint64_t a, uint64_t b) const {
        if (reduction == REDUCE_SUM)
            return a + b;
        return (a < b) == (reduction == REDUCE_MIN) ? a : b;
    }
};

} // namespace

cudaError_t gpu_probe_code(void) {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, add_last);
}

uint32_t gpu_scan(Context *context, uint32_t *values, size_t count) {
    uint32_t *total = CONTEXT_NEW(context, uint32_t, 1), *last = values + count - 1;
    context_copy(context, total, last, sizeof *total);
    run(context, "a scan", [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, values, (int)count);
    });
    if (context_ok(context)) {
        add_last<<<1, 1>>>(total, last);
        gpu_check(context, cudaGetLastError(), "a scan");
    }
    return take(context, total);
}

uint32_t gpu_compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices) {
    uint32_t *kept = CONTEXT_NEW(context, uint32_t, 1);
    run(context, "a compaction", [&](void *scratch, size_t &bytes) {
        thrust::counting_iterator<uint32_t> all(0);
        return cub::DeviceSelect::Flagged(scratch, bytes, all, keep, indices, kept, (int)count);
    });
    return take(context, kept);
}

void gpu_sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits) {
    cub::DoubleBuffer<uint64_t> key_sides(keys, CONTEXT_NEW(context, uint64_t, count));
    cub::DoubleBuffer<uint32_t> value_sides(values, values ? CONTEXT_NEW(context, uint32_t, count) : nullptr);
    run(context, "a sort", [&](void *scratch, size_t &bytes) {
        if (!values)
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, key_sides, (int)count, 0, key_bits);
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_sides, value_sides, (int)count, 0,
                                               key_bits);
    });
    if (key_sides.Current() != keys)
        context_copy(context, keys, key_sides.Current(), count * sizeof *keys);
    if (value_sides.Current() != values)
        context_copy(context, values, value_sides.Current(), count * sizeof *values);
}

uint64_t gpu_reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction) {
    uint64_t *answer = CONTEXT_NEW(context, uint64_t, 1);
    uint64_t identity = reduction == REDUCE_MIN ? UINT64_MAX : 0;
    run(context, "a reduction", [&](void *scratch, size_t &bytes) {
        return cub::DeviceReduce::Reduce(scratch, bytes, values, answer, (int)count, Combine{reduction},
                                         identity);
    });
    return take(context, answer);
}

// Words that many threads of one launch read and change.
#pragma once

#include "kernels/runtime/kernel.h"

// Reads a value that other threads may be changing by atomics. It bypasses a GPU's private caches, which
// could be stale.
KERNEL_FN uint64_t shared_u64(const uint64_t *value) {
    return *(const volatile uint64_t *)value;
}

KERNEL_FN uint32_t shared_u32(const uint32_t *value) {
    return *(const volatile uint32_t *)value;
}

// Atomic maximum and minimum, for a target that very many threads offer values to but few change. They read
// it first, and skip the atomic where they can.
KERNEL_FN void raise_u64(uint64_t *target, uint64_t value) {
    if (value > shared_u64(target))
        atomic_max_u64(target, value);
}

KERNEL_FN void lower_u64(uint64_t *target, uint64_t value) {
    if (value < shared_u64(target))
        atomic_min_u64(target, value);
}

KERNEL_FN void lower_u32(uint32_t *target, uint32_t value) {
    if (value < shared_u32(target))
        atomic_min_u32(target, value);
}

KERNEL_FN void raise_u32(uint32_t *target, uint32_t value) {
    if (value > shared_u32(target))
        atomic_max_u32(target, value);
}

// The CPU back end's entries for primitives.h.
#pragma once

#include "kernels/runtime/context.h"

uint32_t cpu_scan(Context *context, uint32_t *values, size_t count);
uint32_t cpu_compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices);
void cpu_sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits);
uint64_t cpu_reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction);

// The parallel building blocks. Arrays are in the back end's memory, and counts are under 2^31.
// Once the context has failed they do nothing and return 0.
#pragma once

#include "kernels/runtime/context.h"

// Replaces each value by the sum of those before it, and returns the sum of all.
uint32_t primitive_scan(Context *context, uint32_t *values, size_t count);

// Lists in order the indices whose `keep` is not 0, and returns how many there are.
uint32_t primitive_compact(Context *context, const uint8_t *keep, size_t count, uint32_t *indices);

// A stable sort in place. Keys are under 2^key_bits; `values` move with them and may be NULL.
void primitive_sort(Context *context, uint64_t *keys, uint32_t *values, size_t count, int key_bits);

// The sum (modulo 2^64), least or greatest. Of no values: 0, UINT64_MAX and 0.
uint64_t primitive_reduce(Context *context, const uint64_t *values, size_t count, Reduction reduction);

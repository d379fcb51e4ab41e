// Random numbers as hashes of a seed and an item, so that scheduling cannot change them.
#pragma once

#include "kernels/runtime/kernel.h"

// The SplitMix64 finaliser: one to one, so distinct inputs never tie.
KERNEL_FN uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

// Nest calls for more than one item: random_hash(random_hash(seed, walker), step).
KERNEL_FN uint64_t random_hash(uint64_t seed, uint64_t item) {
    return random_mix(random_mix(seed + 0x9e3779b97f4a7c15ULL) + item * 0xd1b54a32d192ed03ULL);
}

// In [0, 1).
KERNEL_FN double random_unit(uint64_t seed, uint64_t item) {
    return (double)(int64_t)(random_hash(seed, item) >> 11) * (1.0 / 9007199254740992.0);
}

// In [-1, 1).
KERNEL_FN double random_signed(uint64_t seed, uint64_t item) {
    return 2 * random_unit(seed, item) - 1;
}

// Disjoint sets that any number of threads may join at once. `parents` starts with each item as its own. Once
// all joins are done a set's root is its lowest item, in whatever order they came.
#pragma once

#include "kernels/math/math.h"
#include "kernels/runtime/shared_words.h"

// A parent always has a lower number than its child, so shortening a path is safe at any time.
KERNEL_FN uint32_t sets_root(uint32_t *parents, uint32_t item) {
    for (;;) {
        uint32_t parent = shared_u32(&parents[item]);
        if (parent == item)
            return item;
        uint32_t grandparent = shared_u32(&parents[parent]);
        if (grandparent != parent)
            lower_u32(&parents[item], grandparent);
        item = grandparent;
    }
}

KERNEL_FN void sets_join(uint32_t *parents, uint32_t one, uint32_t other) {
    for (;;) {
        one = sets_root(parents, one);
        other = sets_root(parents, other);
        uint32_t high = MAX(one, other);
        if (one == other || atomic_cas_u32(&parents[high], high, MIN(one, other)) == high)
            return;
    }
}

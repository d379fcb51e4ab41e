// Finds the value under which a share of a map's pixels lie, from counts of them in bins.
#pragma once

#include "kernels/math/math.h"

// A sample of so many pixels tells a share well enough.
#define QUANTILE_SAMPLES 200000

// The pixels from one that is counted to the next.
KERNEL_FN uint32_t quantile_stride(size_t pixels) {
    return (uint32_t)(pixels / QUANTILE_SAMPLES) + 1;
}

// How many bins, from the first, hold most nearly that share of all the counts. It is at least 1.
KERNEL_FN uint32_t quantile_bins(const uint32_t *bins, uint32_t count, float share) {
    uint32_t all = 0, under = bins[0], taken = 1;
    for (uint32_t bin = 0; bin < count; bin++)
        all += bins[bin];
    while (taken < count && (float)under + (float)bins[taken] / 2 < share * (float)all)
        under += bins[taken++];
    return taken;
}

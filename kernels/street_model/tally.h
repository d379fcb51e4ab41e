// Counts of several kinds for each of many items, in one array, so that one scan turns them all into starts.
// A driver waits for the card at each scan.
#pragma once

#include "kernels/runtime/kernel.h"

typedef struct {
    uint32_t *values; // a row for each kind, and one value more
    uint32_t items, kinds;
} Tally;

KERNEL_FN uint32_t *tally_at(const Tally *tally, uint32_t kind, uint32_t item) {
    return &tally->values[(size_t)kind * tally->items + item];
}

// After the scan: how many of a kind the items before this one have. `item` may be one past the last.
KERNEL_FN uint32_t tally_start(const Tally *tally, uint32_t kind, uint32_t item) {
    return *tally_at(tally, kind, item) - *tally_at(tally, kind, 0);
}

typedef struct {
    Tally tally;
    uint32_t *totals;
} TallyArgs;

KERNEL_DECLARE(tally_find_totals, TallyArgs); // for each kind

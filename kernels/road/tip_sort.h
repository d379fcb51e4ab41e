// Puts tips in order of place. That changes no result, but lets a CPU sweep through its memory in order.
#pragma once

#include "kernels/road/tip.h"

typedef struct {
    const Tip *tips;
    Tip *sorted;
    uint64_t *keys;
    uint32_t *order;
    uint64_t scale; // from centimetres to one of 2^TIP_KEY_BITS parts of the longer side, times 2^32
} TipSortArgs;

#define TIP_KEY_BITS 8

KERNEL_DECLARE(road_key_tips, TipSortArgs);
KERNEL_DECLARE(road_move_tips, TipSortArgs);

// Lists of indices in ascending order, in host memory.
#pragma once

#include "kernels/runtime/context.h"

typedef struct {
    uint32_t *items;
    size_t count;
} IdList;

// The `count` bits that are set in `words`. The lowest bit of all stands for `first`.
IdList id_list_of_bits(Context *context, const uint64_t *words, size_t count, size_t first);

// Puts indices that were added in any order in the right one, and drops repeats.
void id_list_sort(IdList *list);

// ROAD_NONE if the list lacks it.
uint32_t id_list_place(IdList list, uint32_t id);

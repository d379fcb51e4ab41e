#include "engine/road/id_list.h"

#include "kernels/road/geometry.h"

#include <stdlib.h>

IdList id_list_of_bits(Context *context, const uint64_t *words, size_t count, size_t first) {
    IdList list = {CONTEXT_NEW_HOST(context, uint32_t, count)};
    for (size_t word = 0; list.items && list.count < count; word++)
        for (uint64_t bits = words[word]; bits; bits &= bits - 1)
            list.items[list.count++] = (uint32_t)(first + 64 * word + (size_t)__builtin_ctzll(bits));
    return list;
}

static int compare_ids(const void *one, const void *other) {
    uint32_t first = *(const uint32_t *)one, second = *(const uint32_t *)other;
    return (first > second) - (first < second);
}

void id_list_sort(IdList *list) {
    if (list->count == 0)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare_ids);
    size_t kept = 1;
    for (size_t at = 1; at < list->count; at++)
        if (list->items[at] != list->items[kept - 1])
            list->items[kept++] = list->items[at];
    list->count = kept;
}

uint32_t id_list_place(IdList list, uint32_t id) {
    size_t low = 0;
    for (size_t count = list.count; count > 1; count -= count / 2)
        low += list.items[low + count / 2] <= id ? count / 2 : 0;
    return list.count > 0 && list.items[low] == id ? (uint32_t)low : ROAD_NONE;
}

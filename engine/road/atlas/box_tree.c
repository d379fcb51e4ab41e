// A packed R-tree. Items are sorted by the scale at which they appear and then along a Morton curve, and each
// box above them holds a fixed number of those below. So a search passes over both what is elsewhere and what
// is too small to be seen.
#include "engine/road/atlas/box_tree.h"

#include "kernels/math/morton.h"
#include "kernels/runtime/primitives.h"

#define FAN_OUT 16
#define PLACE_BITS 10 // along each axis
#define SCALE_BITS 4
#define SORTING_BYTES 24 // for each item: two copies of its key and its number

static uint64_t key_of(const ShownBox *box, Extent world) {
    uint32_t cell[2];
    for (int axis = 0; axis < 2; axis++) {
        double share = ((box->low[axis] + box->high[axis]) / 2 - world.low[axis]) / extent_side(world, axis);
        cell[axis] = (uint32_t)(CLAMP(share, 0.0, 1.0) * ((1 << PLACE_BITS) - 1));
    }
    int scale;
    frexpf(CLAMP(box->last_pixel, 1.0F, 1e4F), &scale);
    return (uint64_t)scale << 3 * PLACE_BITS | morton_key(cell[0], cell[1], 0);
}

static void sort_items(Context *context, BoxTree *tree, const ShownBox *boxes, size_t count, Extent world) {
    uint32_t *items = CONTEXT_NEW(context, uint32_t, count);
    uint64_t *keys = CONTEXT_NEW(context, uint64_t, count);
    for (size_t item = 0; item < count && keys; item++) {
        items[item] = (uint32_t)item;
        keys[item] = key_of(&boxes[item], world);
    }
    primitive_sort(context, keys, items, count, 3 * PLACE_BITS + SCALE_BITS);
    context_free(context, keys);
    ShownBox *sorted = CONTEXT_NEW(context, ShownBox, count);
    for (size_t at = 0; at < count && sorted; at++)
        sorted[at] = boxes[items[at]];
    *tree = (BoxTree){1, {sorted}, {count}, items};
}

static void add_level(Context *context, BoxTree *tree) {
    const ShownBox *below = tree->levels[tree->level_count - 1];
    size_t count_below = tree->counts[tree->level_count - 1], count = (count_below + FAN_OUT - 1) / FAN_OUT;
    ShownBox *boxes = CONTEXT_NEW(context, ShownBox, count);
    for (size_t at = 0; at < count_below && below && boxes; at++) {
        ShownBox *box = &boxes[at / FAN_OUT];
        if (at % FAN_OUT == 0)
            *box = below[at];
        shown_box_include(box, (double[]){below[at].low[0], below[at].low[1]});
        shown_box_include(box, (double[]){below[at].high[0], below[at].high[1]});
        box->last_pixel = MAX(box->last_pixel, below[at].last_pixel);
    }
    tree->levels[tree->level_count] = boxes;
    tree->counts[tree->level_count++] = count;
}

BoxTree box_tree_build(Context *context, ShownBox *boxes, size_t count, Extent world) {
    BoxTree tree;
    sort_items(context, &tree, boxes, count, world);
    context_free(context, boxes);
    while (tree.counts[tree.level_count - 1] > 1)
        add_level(context, &tree);
    return tree;
}

typedef struct {
    const BoxTree *tree;
    Extent window;
    double pixel;
    uint64_t *found; // a bit for each item
    size_t count;
} BoxSearch;

static void search_box(BoxSearch *search, int level, size_t index) {
    const BoxTree *tree = search->tree;
    const ShownBox *box = &tree->levels[level][index];
    Extent extent = {{box->low[0], box->low[1]}, {box->high[0], box->high[1]}};
    if (box->last_pixel < search->pixel || !extent_touches(extent, search->window))
        return;
    if (level == 0) {
        search->found[tree->items[index] / 64] |= (uint64_t)1 << tree->items[index] % 64;
        search->count++;
        return;
    }
    for (size_t child = index * FAN_OUT; child < MIN((index + 1) * FAN_OUT, tree->counts[level - 1]); child++)
        search_box(search, level - 1, child);
}

IdList box_tree_find(Context *context, const BoxTree *tree, Extent window, double pixel) {
    size_t words = (tree->counts[0] + 63) / 64;
    BoxSearch search = {tree, window, pixel, CONTEXT_NEW_ZEROED(context, uint64_t, words)};
    if (search.found && words > 0)
        search_box(&search, tree->level_count - 1, 0);
    IdList found = id_list_of_bits(context, search.found, search.count, 0);
    context_free(context, search.found);
    return found;
}

size_t box_tree_memory(size_t count) {
    return count * (2 * sizeof(ShownBox) + SORTING_BYTES);
}

// Finds the items that a map shows of some window at some scale.
#pragma once

#include "engine/road/id_list.h"
#include "kernels/city_model/extent.h"

#define BOX_TREE_MAX_LEVELS 9 // enough for 2^32 items

typedef struct {
    float low[2], high[2]; // metres
    float last_pixel;      // the largest pixel at which it is shown, in metres
} ShownBox;

#define BOX_OF_NOTHING ((ShownBox){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, 0})

static inline void shown_box_include(ShownBox *box, const double *point) {
    for (int axis = 0; axis < 2; axis++) {
        box->low[axis] = MIN(box->low[axis], (float)point[axis]);
        box->high[axis] = MAX(box->high[axis], (float)point[axis]);
    }
}

typedef struct {
    int level_count;
    const ShownBox *levels[BOX_TREE_MAX_LEVELS]; // the items' own first, and last the root
    size_t counts[BOX_TREE_MAX_LEVELS];
    const uint32_t *items; // for each box of the first level
} BoxTree;

// The context is on the CPU. `boxes`, which lie in `world`, are freed.
BoxTree box_tree_build(Context *context, ShownBox *boxes, size_t count, Extent world);

IdList box_tree_find(Context *context, const BoxTree *tree, Extent window, double pixel);

size_t box_tree_memory(size_t count);

#include "kernels/segment/graph.h"

#define NEAR_EDGE_SHARE 8 // one part in this many of the margin

// A region at or near the window's edge is not what it would have become. It is dissolved again, if a later
// window holds all of it. So is one in the bottom margin that touches the left edge, since that edge cuts
// through the pixels which the window before has left for the next row of tiles.
KERNEL_FN bool is_left_for_later(const GraphArgs *a, Footprint footprint) {
    const PixelWindow *window = &a->window;
    uint32_t right = window->left + window->width, bottom = window->top + window->height;
    uint32_t near = a->margin / NEAR_EDGE_SHARE;
    bool fits_right = right < window->image_width && footprint.left + a->margin >= right;
    bool fits_below = bottom < window->image_height && footprint.top + a->margin >= bottom;
    bool is_cut_at_left = window->left > 0 && footprint.left == window->left;
    return (fits_right && footprint.right + near >= right) ||
           (fits_below && (footprint.bottom + near >= bottom || is_cut_at_left));
}

KERNEL(segment_find_roots, GraphArgs) {
    uint32_t root = a->nodes[i].parent;
    while (root != SEGMENT_NONE && a->nodes[root].parent != root)
        root = a->nodes[root].parent;
    if (a->finer.sums) {
        atomic_min_u32(&a->nodes[root].first_pixel, a->finer.sums[i].first_pixel);
    } else if (root != SEGMENT_NONE) {
        const Footprint *footprint = &region_at(&a->criterion, a->regions, root)->footprint;
        uint32_t x = i % a->window.width, y = i / a->window.width;
        if (a->margin && is_left_for_later(a, *footprint))
            root = SEGMENT_NONE;
        else if (footprint->top == a->window.top + y) // a region's first pixel is in its top row
            atomic_min_u32(&a->nodes[root].first_pixel, window_pixel(&a->window, x, y));
    }
    a->roots[i] = root;
    a->marks[i] = root == i;
}

KERNEL(segment_key_roots, GraphArgs) {
    a->first_pixels[i] = a->nodes[a->listed[i]].first_pixel;
}

KERNEL(segment_number_roots, GraphArgs) {
    uint32_t root = a->listed[i], bands = a->criterion.bands;
    a->nodes[root].label = i;
    const Region *merged = region_at(&a->criterion, a->regions, root);
    Region *region = region_at(&a->criterion, a->graph.regions, i);
    *region = *merged;
    PixelSums sums = {0, 0, 0, {0, 0}, {0, 0}, a->nodes[root].first_pixel};
    a->graph.sums[i] = sums;
    ToneRange empty = {UINT32_MAX, 0};
    for (uint32_t band = 0; band < bands; band++) {
        region_moments(region)[band] = region_moments(merged)[band];
        a->graph.ranges[(size_t)i * bands + band] = empty;
    }
}

KERNEL_FN WideSum wide_sum_of(uint64_t value) {
    WideSum sum = {(uint32_t)value, value >> 32};
    return sum;
}

KERNEL_FN void add_wide(WideSum *sum, WideSum more) {
    atomic_add_u64(&sum->low, more.low);
    if (more.high)
        atomic_add_u64(&sum->high, more.high);
}

KERNEL_FN void add_sums(PixelSums *sums, PixelSums more) {
    atomic_add_u64(&sums->x, more.x);
    atomic_add_u64(&sums->y, more.y);
    atomic_add_u64(&sums->xy, more.xy);
    add_wide(&sums->xx, more.xx);
    add_wide(&sums->yy, more.yy);
}

KERNEL_FN void widen(ToneRange *range, ToneRange by) {
    atomic_min_u32(&range->low, by.low);
    atomic_max_u32(&range->high, by.high);
}

// The pixels from `begin` up to `end` in a row of the window lie in one region, and share their atomics.
KERNEL_FN void add_run(const GraphArgs *a, uint32_t region, uint32_t row, uint32_t begin, uint32_t end) {
    const PixelWindow *window = &a->window;
    uint64_t count = end - begin, y = window->top + row, sum = 0, squares = 0;
    for (uint64_t x = window->left + begin; x < window->left + end; x++) {
        sum += x;
        squares += x * x;
    }
    PixelSums run = {sum, count * y, sum * y, wide_sum_of(squares), wide_sum_of(count * y * y), 0};
    add_sums(&a->graph.sums[region], run);
    size_t bands = a->criterion.bands, first = (size_t)row * window->width;
    for (uint32_t band = 0; band < bands; band++) {
        ToneRange range = {UINT32_MAX, 0};
        for (size_t pixel = first + begin; pixel < first + end; pixel++) {
            uint32_t tone = window_tone(window, pixel * bands + band);
            range.low = MIN(range.low, tone);
            range.high = MAX(range.high, tone);
        }
        widen(&a->graph.ranges[region * bands + band], range);
    }
}

KERNEL(segment_add_pixels, GraphArgs) {
    uint32_t width = a->window.width, spans = (width + GRAPH_SPAN - 1) / GRAPH_SPAN;
    uint32_t row = i / spans, x = i % spans * GRAPH_SPAN, end = MIN(x + GRAPH_SPAN, width);
    const uint32_t *roots = a->roots + (size_t)row * width;
    uint32_t *labels = a->labels + window_pixel(&a->window, 0, row);
    while (x < end) {
        uint32_t begin = x, root = roots[x];
        while (x < end && roots[x] == root)
            x++;
        if (root == SEGMENT_NONE)
            continue;
        uint32_t region = a->nodes[root].label;
        for (uint32_t column = begin; column < x; column++)
            labels[column] = a->first_label + region;
        add_run(a, region, row, begin, x);
    }
}

KERNEL(segment_add_children, GraphArgs) {
    uint32_t parent = a->nodes[a->roots[i]].label;
    size_t bands = a->criterion.bands;
    a->roots[i] = parent;
    add_sums(&a->graph.sums[parent], a->finer.sums[i]);
    for (uint32_t band = 0; band < bands; band++)
        widen(&a->graph.ranges[parent * bands + band], a->finer.ranges[i * bands + band]);
}

KERNEL(segment_number_pairs, GraphArgs) {
    RegionPair pair = a->pairs[i], numbered = {0, 0, 0, 0};
    if (a->roots[pair.a] != SEGMENT_NONE && a->roots[pair.b] != SEGMENT_NONE) {
        uint32_t one = a->nodes[pair.a].label, other = a->nodes[pair.b].label;
        numbered.a = a->first_label + MIN(one, other);
        numbered.b = a->first_label + MAX(one, other);
        numbered.border = pair.border;
    }
    a->graph.pairs[i] = numbered;
}

// The label beside a pixel of the window; SEGMENT_NONE outside the image, to which coordinates below 0 wrap.
KERNEL_FN uint32_t label_beside(const GraphArgs *a, uint32_t pixel, uint32_t side) {
    const PixelWindow *window = &a->window;
    uint32_t x = window->left + pixel % window->width + (side == 0) - (side == 1);
    uint32_t y = window->top + pixel / window->width + (side == 2) - (side == 3);
    bool is_inside = x < window->image_width && y < window->image_height;
    return is_inside ? a->labels[y * window->image_width + x] : SEGMENT_NONE;
}

KERNEL(segment_mark_seam, GraphArgs) {
    // Earlier windows end where this one's margins do.
    bool is_near = i % a->window.width <= a->margin || i / a->window.width <= a->margin;
    bool is_on_seam = false;
    for (uint32_t side = 0; side < GRAPH_SIDES && is_near && a->roots[i] != SEGMENT_NONE; side++)
        is_on_seam |= label_beside(a, i, side) < a->first_label;
    a->marks[i] = is_on_seam;
}

KERNEL(segment_pair_seam, GraphArgs) {
    uint32_t pixel = a->listed[i / GRAPH_SIDES], beside = label_beside(a, pixel, i % GRAPH_SIDES);
    RegionPair pair = {beside, a->first_label + a->nodes[a->roots[pixel]].label, 1, 0}, none = {0, 0, 0, 0};
    a->seam_pairs[i] = beside < a->first_label ? pair : none;
}

KERNEL(segment_relabel, RelabelArgs) {
    a->to[i] = a->from[i] == SEGMENT_NONE ? SEGMENT_NONE : a->parents[a->from[i]];
}

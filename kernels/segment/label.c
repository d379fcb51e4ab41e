#include "kernels/segment/label.h"

KERNEL(segment_find_regions, LabelArgs) {
    uint32_t region = a->nodes[i].parent;
    while (region != SEGMENT_NONE && a->nodes[region].parent != region)
        region = a->nodes[region].parent;
    a->labels[i] = region;
    // A region's first pixel is in its top row.
    if (region != SEGMENT_NONE && region_at(&a->criterion, a->regions, region)->footprint.top == i / a->width)
        atomic_min_u32(&a->nodes[region].first_pixel, i);
}

KERNEL(segment_mark_firsts, LabelArgs) {
    a->is_first[i] = a->labels[i] != SEGMENT_NONE && a->nodes[a->labels[i]].first_pixel == i;
}

KERNEL(segment_describe, LabelArgs) {
    uint32_t name = a->labels[a->firsts[i]];
    a->nodes[name].label = i;
    const Region *region = region_at(&a->criterion, a->regions, name);
    Footprint footprint = region->footprint;
    a->areas[i] = footprint.area;
    a->perimeters[i] = footprint.perimeter;
    uint32_t *box = a->boxes + 4 * (size_t)i;
    box[0] = footprint.left;
    box[1] = footprint.top;
    box[2] = footprint.right;
    box[3] = footprint.bottom;
    for (uint32_t band = 0; band < a->criterion.bands; band++) {
        Moments moments = region_moments(region)[band];
        size_t index = (size_t)i * a->criterion.bands + band;
        a->means[index] = (a->offset * footprint.area + a->step * (double)moments.sum) / footprint.area;
        a->deviations[index] =
            a->step * moments_spread(footprint.area, moments.sum, moments.squares) / footprint.area;
    }
}

// A run of pixels in one region costs one pair of atomics.
KERNEL(segment_label, LabelArgs) {
    uint32_t pixel = i * LABEL_SPAN, end = MIN(pixel + LABEL_SPAN, a->pixels);
    uint32_t x = pixel % a->width, y = pixel / a->width;
    while (pixel < end) {
        uint32_t name = a->labels[pixel], label = name == SEGMENT_NONE ? name : a->nodes[name].label;
        uint64_t sum_x = 0, sum_y = 0;
        for (; pixel < end && a->labels[pixel] == name; pixel++) {
            a->labels[pixel] = label;
            sum_x += x;
            sum_y += y;
            x = x + 1 == a->width ? 0 : x + 1;
            y += x == 0;
        }
        if (label != SEGMENT_NONE) {
            atomic_add_u64(&a->position_sums[2 * (size_t)label], sum_x);
            atomic_add_u64(&a->position_sums[2 * (size_t)label + 1], sum_y);
        }
    }
}

KERNEL(segment_center, LabelArgs) {
    for (size_t index = 2 * (size_t)i; index < 2 * (size_t)i + 2; index++)
        a->centroids[index] = (double)a->position_sums[index] / a->areas[i] + 0.5;
}

KERNEL(segment_key_edges, LabelArgs) {
    uint32_t one = a->labels[a->pairs[i].a], other = a->labels[a->pairs[i].b];
    a->edge_keys[i] = (uint64_t)MIN(one, other) << a->label_bits | MAX(one, other);
    a->borders[i] = a->pairs[i].border;
}

KERNEL(segment_list_edges, LabelArgs) {
    a->edges[2 * (size_t)i] = (uint32_t)(a->edge_keys[i] >> a->label_bits);
    a->edges[2 * (size_t)i + 1] = (uint32_t)a->edge_keys[i] & ((1U << a->label_bits) - 1);
}

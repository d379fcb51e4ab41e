// The kernels that turn the merged regions into a result, in the order in which they run.
#pragma once

#include "kernels/segment/merge.h"

#define LABEL_SPAN 16 // pixels that one index of segment_label takes

typedef struct {
    Criterion criterion;
    uint32_t width, pixels;
    RegionNode *nodes;
    void *regions;
    const RegionPair *pairs;
    double offset, step; // a sample is offset + step * level

    uint32_t *labels;        // for each pixel; its region's name until segment_label
    uint8_t *is_first;       // for each pixel
    const uint32_t *firsts;  // for each label, as are those below
    uint64_t *position_sums; // x and y; they start at 0
    uint32_t *areas, *perimeters, *boxes;
    double *means, *deviations, *centroids;

    int label_bits;
    uint64_t *edge_keys; // for each pair, as are those below
    uint32_t *edges, *borders;
} LabelArgs;

KERNEL_DECLARE(segment_find_regions, LabelArgs); // for each pixel
KERNEL_DECLARE(segment_mark_firsts, LabelArgs);  // for each pixel
KERNEL_DECLARE(segment_describe, LabelArgs);     // for each label
KERNEL_DECLARE(segment_label, LabelArgs);        // for each span of pixels
KERNEL_DECLARE(segment_center, LabelArgs);       // for each label
KERNEL_DECLARE(segment_key_edges, LabelArgs);    // for each pair
KERNEL_DECLARE(segment_list_edges, LabelArgs);   // for each pair, once the keys are sorted

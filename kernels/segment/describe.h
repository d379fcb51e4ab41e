// The kernels that turn a graph of regions into the arrays of one level, in the order in which they run.
#pragma once

#include "kernels/segment/graph.h"

typedef struct {
    Criterion criterion;
    RegionGraph graph;
    double offset, step; // a sample is offset + step * tone

    uint32_t *areas, *perimeters, *boxes, *neighbors; // for each region, as are those below
    double *means, *deviations, *minima, *maxima, *centroids, *elongations;

    int label_bits;
    uint64_t *edge_keys; // for each pair, as are those below
    uint32_t *edges, *borders;
} DescribeArgs;

KERNEL_DECLARE(segment_describe, DescribeArgs);   // for each region
KERNEL_DECLARE(segment_key_edges, DescribeArgs);  // for each pair
KERNEL_DECLARE(segment_list_edges, DescribeArgs); // for each pair, once the keys are sorted

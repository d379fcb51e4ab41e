#include "kernels/segment/describe.h"

#define PIXEL_VARIANCE (1.0 / 12) // of a unit square, along either axis

KERNEL_FN unsigned __int128 wide_sum_value(WideSum sum) {
    return ((unsigned __int128)sum.high << 32) + sum.low;
}

// From the sums of two coordinates and of their product. The difference is exact.
KERNEL_FN double covariance(uint32_t area, uint64_t one, uint64_t other, unsigned __int128 products) {
    unsigned __int128 whole = area * products, part = (unsigned __int128)one * other;
    return (whole >= part ? wide_to_double(whole - part) : -wide_to_double(part - whole)) / area / area;
}

// The square root of the ratio of the covariance's eigenvalues. Pixels count as squares and not as points, so
// a rectangle gets the ratio of its sides, even if it is one pixel wide.
KERNEL_FN double elongation_of(uint32_t area, const PixelSums *sums) {
    double xx = covariance(area, sums->x, sums->x, wide_sum_value(sums->xx)) + PIXEL_VARIANCE;
    double yy = covariance(area, sums->y, sums->y, wide_sum_value(sums->yy)) + PIXEL_VARIANCE;
    double xy = covariance(area, sums->x, sums->y, sums->xy);
    double greater = (xx + yy) / 2 + sqrt((xx - yy) * (xx - yy) / 4 + xy * xy);
    return MAX(greater / sqrt(xx * yy - xy * xy), 1.0);
}

KERNEL(segment_describe, DescribeArgs) {
    const Region *region = region_at(&a->criterion, a->graph.regions, i);
    const PixelSums *sums = &a->graph.sums[i];
    Footprint footprint = region->footprint;
    a->areas[i] = footprint.area;
    a->perimeters[i] = footprint.perimeter;
    a->neighbors[i] = 0;
    uint32_t *box = a->boxes + 4 * (size_t)i;
    box[0] = footprint.left;
    box[1] = footprint.top;
    box[2] = footprint.right;
    box[3] = footprint.bottom;
    a->centroids[2 * (size_t)i] = (double)sums->x / footprint.area + 0.5;
    a->centroids[2 * (size_t)i + 1] = (double)sums->y / footprint.area + 0.5;
    a->elongations[i] = elongation_of(footprint.area, sums);
    for (uint32_t band = 0; band < a->criterion.bands; band++) {
        Moments moments = region_moments(region)[band];
        size_t index = (size_t)i * a->criterion.bands + band;
        a->means[index] = (a->offset * footprint.area + a->step * (double)moments.sum) / footprint.area;
        a->deviations[index] =
            a->step * moments_spread(footprint.area, moments.sum, moments.squares) / footprint.area;
        a->minima[index] = a->offset + a->step * a->graph.ranges[index].low;
        a->maxima[index] = a->offset + a->step * a->graph.ranges[index].high;
    }
}

KERNEL(segment_key_edges, DescribeArgs) {
    RegionPair pair = a->graph.pairs[i];
    a->edge_keys[i] = (uint64_t)pair.a << a->label_bits | pair.b;
    a->borders[i] = pair.border;
    atomic_add_u32(&a->neighbors[pair.a], 1);
    atomic_add_u32(&a->neighbors[pair.b], 1);
}

KERNEL(segment_list_edges, DescribeArgs) {
    a->edges[2 * (size_t)i] = (uint32_t)(a->edge_keys[i] >> a->label_bits);
    a->edges[2 * (size_t)i + 1] = (uint32_t)a->edge_keys[i] & ((1U << a->label_bits) - 1);
}

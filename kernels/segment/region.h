// A region's record, and its heterogeneity H (Baatz and Schäpe 2000; Happ's variant for `extent`).
//
// With area n, perimeter l, bounding-box perimeter b, and for each band the sum S and sum of squares Q:
//
//     H = (1 - shape) Σ w √(nQ - S²) + shape (compactness l √n + (1 - compactness) n l / b)
//
// A merge costs what it adds to H. Records hold integers, so the order of additions cannot matter.
#pragma once

#include "kernels/math/math.h"

#define SEGMENT_MAX_BANDS 16
#define SEGMENT_NONE UINT32_MAX
#define SEGMENT_ALIGNED __attribute__((aligned(16))) // so that a GPU moves 16 bytes at a time

typedef struct {
    uint32_t area, perimeter;
    uint32_t left, top, right, bottom; // `right` and `bottom` are beyond the region
} Footprint;

typedef struct SEGMENT_ALIGNED {
    uint64_t sum, squares;
} Moments;

// A region's record. In memory it is followed by the Moments of each band.
typedef struct SEGMENT_ALIGNED {
    Footprint footprint;
    double heterogeneity;
} Region;

// The weight of each term of H, with the parameters multiplied out.
typedef struct {
    uint32_t bands;
    bool uses_extent;
    double compact, smooth;
    double color[SEGMENT_MAX_BANDS];
} Criterion;

#define REGION_SIZE(bands) (sizeof(Region) + (size_t)(bands) * sizeof(Moments))

KERNEL_FN Region *region_at(const Criterion *criterion, void *regions, uint32_t index) {
    return (Region *)((char *)regions + index * REGION_SIZE(criterion->bands));
}

KERNEL_FN Moments *region_moments(const Region *region) {
    return (Moments *)(region + 1);
}

// In two halves, which round alike on every back end.
KERNEL_FN double wide_to_double(unsigned __int128 value) {
    return (double)(uint64_t)(value >> 64) * 18446744073709551616.0 + (double)(uint64_t)value;
}

// √(nQ - S²), which is n times the standard deviation. The difference is exact.
KERNEL_FN double moments_spread(uint32_t area, uint64_t sum, uint64_t squares) {
    if (area < 1 << 15) // samples have 16 bits, so nQ has 62
        return sqrt((double)(int64_t)(area * squares - sum * sum));
    return sqrt(wide_to_double((unsigned __int128)area * squares - (unsigned __int128)sum * sum));
}

KERNEL_FN double footprint_heterogeneity(const Criterion *criterion, Footprint footprint) {
    double area = footprint.area, perimeter = footprint.perimeter;
    double width = footprint.right - footprint.left, height = footprint.bottom - footprint.top;
    if (criterion->uses_extent)
        return criterion->compact * (MAX(width, height) * sqrt(area * (MATH_PI / 4))) +
               criterion->smooth * (width * height);
    return criterion->compact * (perimeter * sqrt(area)) +
           criterion->smooth * (area * perimeter / (2 * (width + height)));
}

KERNEL_FN Footprint footprint_union(Footprint a, Footprint b, uint32_t border) {
    a.area += b.area;
    a.perimeter += b.perimeter - 2 * border;
    a.left = MIN(a.left, b.left);
    a.top = MIN(a.top, b.top);
    a.right = MAX(a.right, b.right);
    a.bottom = MAX(a.bottom, b.bottom);
    return a;
}

// H of the union of two regions that share `border` pixel sides.
KERNEL_FN double region_union_heterogeneity(const Criterion *criterion, const Region *a, const Region *b,
                                            uint32_t border) {
    Footprint footprint = footprint_union(a->footprint, b->footprint, border);
    const Moments *of_a = region_moments(a), *of_b = region_moments(b);
    double heterogeneity = footprint_heterogeneity(criterion, footprint);
    for (uint32_t band = 0; band < criterion->bands; band++)
        heterogeneity +=
            criterion->color[band] * moments_spread(footprint.area, of_a[band].sum + of_b[band].sum,
                                                    of_a[band].squares + of_b[band].squares);
    return heterogeneity;
}

// `heterogeneity` is that of their union.
KERNEL_FN void region_absorb(const Criterion *criterion, Region *region, const Region *other, uint32_t border,
                             double heterogeneity) {
    region->footprint = footprint_union(region->footprint, other->footprint, border);
    region->heterogeneity = heterogeneity;
    for (uint32_t band = 0; band < criterion->bands; band++) {
        region_moments(region)[band].sum += region_moments(other)[band].sum;
        region_moments(region)[band].squares += region_moments(other)[band].squares;
    }
}

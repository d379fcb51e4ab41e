// Finds the buildings near a place. Each is listed under every square of the map that it comes near, and the
// squares share buckets by a hash, so the index grows with the buildings and not with the world. A bucket is
// in no fixed order, so its readers may only take a least over it.
#pragma once

#include "kernels/math/random.h"
#include "kernels/road/city.h"

#define FOOTPRINT_SQUARE 32.0 // metres
#define FOOTPRINT_REACH 6.0F  // metres: as far as a crown spreads

typedef struct {
    Polygons buildings;
    uint32_t bucket_count; // a power of two
    uint32_t *starts;      // for each bucket, and one more
    uint32_t *entries;
} FootprintIndex;

KERNEL_FN uint32_t footprints_bucket(const FootprintIndex *index, int32_t column, int32_t row) {
    return (uint32_t)random_mix(spot_key(spot(column, row))) & (index->bucket_count - 1);
}

// 0 inside it.
KERNEL_FN float footprint_distance(const Polygons *buildings, uint32_t building, double x, double y) {
    uint32_t count;
    const double *corners = polygon_corners(buildings, building, &count);
    Vec from = vec((float)(corners[2 * (size_t)count - 2] - x), (float)(corners[2 * (size_t)count - 1] - y));
    float least = INFINITY;
    bool is_inside = true;
    for (size_t at = 0; at < count; at++) {
        Vec to = vec((float)(corners[2 * at] - x), (float)(corners[2 * at + 1] - y));
        Vec nearest = segment_nearest(from, to, vec(0, 0));
        least = MIN(least, vec_dot(nearest, nearest));
        is_inside = is_inside && vec_cross(from, to) >= 0;
        from = to;
    }
    return is_inside ? 0 : sqrtf(least);
}

// Metres to the nearest building but `except`, which may be ROAD_NONE; FOOTPRINT_REACH at most.
KERNEL_FN float footprints_gap(const FootprintIndex *index, double x, double y, uint32_t except) {
    uint32_t bucket =
        footprints_bucket(index, math_floor(x / FOOTPRINT_SQUARE), math_floor(y / FOOTPRINT_SQUARE));
    float gap = FOOTPRINT_REACH;
    for (uint32_t at = index->starts[bucket]; at < index->starts[bucket + 1]; at++) {
        if (index->entries[at] == except)
            continue;
        float distance = footprint_distance(&index->buildings, index->entries[at], x, y);
        gap = MIN(gap, distance);
    }
    return gap;
}

typedef struct {
    FootprintIndex index;
    uint32_t *counts; // for each bucket; it starts as zeros
} FootprintArgs;

// For each building. It only counts while the index has no `entries`.
KERNEL_DECLARE(street_list_footprints, FootprintArgs);

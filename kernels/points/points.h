// A set of points in the plane or in space, and the kernels that any job on one needs.
#pragma once

#include "kernels/math/random.h"
#include "kernels/points/predicates.h"
#include "kernels/runtime/shared_words.h"

#define POINTS_MAX 100000000
#define POINT_NONE UINT32_MAX

typedef struct {
    const double *coordinates; // `dimensions` for each point, all finite
    uint32_t count;
    int dimensions; // 2 or 3
} Points;

typedef enum {
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_NORMAL,
    DISTRIBUTION_BALL,
    DISTRIBUTION_SPHERE,
    DISTRIBUTION_LINE,
} Distribution;

// In the plane, z is 0.
KERNEL_FN Point3 point_at(const Points *points, uint32_t index) {
    const double *at = points->coordinates + (size_t)index * (size_t)points->dimensions;
    Point3 point = {at[0], at[1], points->dimensions == 3 ? at[2] : 0};
    return point;
}

KERNEL_FN void point_store(double *coordinates, int dimensions, uint32_t index, Point3 point) {
    double *at = coordinates + (size_t)index * (size_t)dimensions;
    at[0] = point.x;
    at[1] = point.y;
    if (dimensions == 3)
        at[2] = point.z;
}

KERNEL_FN uint64_t hash_of_three(uint64_t x, uint64_t y, uint64_t z) {
    // Doubles that are whole numbers differ only in their high bits. Those are folded down first, since
    // multiplying alone would not spread them.
    return random_mix((x ^ x >> 32) * 0x9e3779b97f4a7c15ULL + (y ^ y >> 32) * 0xc2b2ae3d27d4eb4fULL +
                      (z ^ z >> 32) * 0xd6e8feb86659fd93ULL);
}

// The same for equal points, whatever the signs of their zeros.
KERNEL_FN uint64_t point_hash(Point3 point) {
    return hash_of_three(math_to_bits(point.x + 0.0), math_to_bits(point.y + 0.0),
                         math_to_bits(point.z + 0.0));
}

// A number below `count`, from the high bits of a hash.
KERNEL_FN uint32_t hash_below(uint64_t hash, uint32_t count) {
    return (uint32_t)((hash >> 32) * count >> 32);
}

// One point of each run of `stride`, at no fixed place in it, so that patterns in the input do no harm.
KERNEL_FN uint32_t point_sample(uint32_t run, uint32_t stride) {
    return run * stride + hash_below(random_mix(run), stride);
}

// Maps doubles to integers that sort in the same order. Both zeros get the same key.
KERNEL_FN uint64_t ordered_key(double value) {
    uint64_t bits = math_to_bits(value + 0.0);
    return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

KERNEL_FN double ordered_value(uint64_t key) {
    return math_from_bits(key >> 63 ? key ^ 1ULL << 63 : ~key);
}

typedef struct {
    Point3 low, high;
} PointBox;

// Many threads find a box together by raising six ordered keys, which start at 0: those of the greatest -x,
// -y and -z, and then of the greatest x, y and z.
#define BOX_KEYS 6

KERNEL_FN void box_keys_cover(uint64_t keys[BOX_KEYS], Point3 low, Point3 high) {
    for (int axis = 0; axis < 3; axis++) {
        raise_u64(&keys[axis], ordered_key(-point3_on_axis(low, axis)));
        raise_u64(&keys[3 + axis], ordered_key(point3_on_axis(high, axis)));
    }
}

KERNEL_FN PointBox box_of_keys(const uint64_t keys[BOX_KEYS]) {
    PointBox box = {{-ordered_value(keys[0]), -ordered_value(keys[1]), -ordered_value(keys[2])},
                    {ordered_value(keys[3]), ordered_value(keys[4]), ordered_value(keys[5])}};
    return box;
}

typedef struct {
    Distribution distribution;
    uint64_t seed;
    int dimensions;
    double *out;
} DrawArgs;

typedef struct {
    Points points;
    uint32_t stride;
    uint64_t *keys; // BOX_KEYS
} BoundArgs;

typedef struct {
    const double *values;
    double factor;
    double *out;
    uint32_t *rounded; // set if any product is not exact
} ScaleArgs;

typedef struct {
    Points points;
    const uint32_t *indices;
    int along; // the axis to leave out of points in space, or -1
    double *out;
} GatherArgs;

typedef struct {
    const uint32_t *table, *indices;
    uint32_t *out; // may be `indices`
} LookUpArgs;

KERNEL_DECLARE(points_draw, DrawArgs);
KERNEL_DECLARE(points_bound, BoundArgs);
KERNEL_DECLARE(points_scale, ScaleArgs);
KERNEL_DECLARE(points_copy, GatherArgs);
KERNEL_DECLARE(points_look_up, LookUpArgs);

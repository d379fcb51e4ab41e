// The kernels of engine/closest_pair/closest_pair.c. All but the last go over the points.
#pragma once

#include "kernels/points/points.h"

// Two indices, with the lower in the high 32 bits. So comparing two pairs as numbers breaks a tie between
// them.
typedef uint64_t Pair;

#define PAIR_NONE UINT64_MAX

enum {
    PAIR_GROUP = 8, // pairs from which one thread picks the closest
};

typedef struct {
    Points points;
    uint64_t *reach; // the bits of a distance that is no less than the closest pair's
    double side;     // of a cell: a power of two, or infinite
    uint32_t bucket_count;
    uint32_t *buckets; // each the head of a list of the points whose cells hash to it
    uint32_t *next;    // for each point
    uint32_t *partners;
    uint8_t *has_partner;
    Pair *twins; // the least pair of equal points
} GridArgs;

typedef struct {
    Points points;
    // The closest pair is found by a knockout, in heats. The first heat's pairs are each of `firsts` with its
    // partner.
    const uint32_t *firsts, *partners;
    const Pair *pairs; // the pairs of a later heat; NULL in the first
    uint32_t count;
    Pair *winners;
} HeatArgs;

KERNEL_DECLARE(pair_guess, GridArgs);
KERNEL_DECLARE(pair_insert, GridArgs);
KERNEL_DECLARE(pair_search, GridArgs);
KERNEL_DECLARE(pair_insert_place, GridArgs);
KERNEL_DECLARE(pair_find_twin, GridArgs);
KERNEL_DECLARE(pair_heat, HeatArgs); // over groups

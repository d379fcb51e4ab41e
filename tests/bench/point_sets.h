// Uploads for the benchmarks of jobs on points.
#pragma once

#include "engine/points/points.h"
#include "tests/bench/bench.h"

typedef enum {
    SET_DRAWN,     // as the distribution has it
    SET_HALVING,   // on a circle at angles pi / 2^i, over again once they reach 0: QuickHull's worst case
    SET_CLUSTERED, // a hundred clusters, each a millionth of the whole across
    SET_LATTICE,   // whole numbers, so that almost every test ties
    SET_MIXED,     // each point at its own scale, from 1e-300 to 1e300
} SetKind;

typedef struct {
    SetKind kind;
    Distribution distribution;
    uint32_t count;
    int dimensions;
    uint32_t groups;     // each about a place of its own
    bool has_huge_group; // of half the points
} PointSet;

// Their argument is a PointSet.
void point_set_npy(Sink *sink, const void *set);
void point_set_grouped(Sink *sink, const void *argument); // NPY, whose last column is the group
void point_set_csv(Sink *sink, const void *set);

#define UPLOADED(type) "{\"type\": \"" type "\", \"params\": {\"points\": {\"path\": \"input\"}}}"
#define UPLOADED_WITH(type, params)                                                                          \
    "{\"type\": \"" type "\", \"params\": {\"points\": {\"path\": \"input\"}, " params "}}"
#define GROUPED(dimensions, has_huge_group)                                                                  \
    .make_input = point_set_grouped, .argument = &(const PointSet) {                                         \
        SET_DRAWN, DISTRIBUTION_NORMAL, 1000000, dimensions, 10000, has_huge_group                           \
    }
#define DRAWN(type, keys) "{\"type\": \"" type "\", \"params\": {\"points\": {" keys "}}}"
#define NPY(kind, distribution, count, dimensions)                                                           \
    .make_input = point_set_npy, .argument = &(const PointSet) {                                             \
        SET_##kind, DISTRIBUTION_##distribution, (uint32_t)(count), dimensions                               \
    }

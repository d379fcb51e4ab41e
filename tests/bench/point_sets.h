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
} PointSet;

// Their argument is a PointSet.
void point_set_npy(Sink *sink, const void *set);
void point_set_csv(Sink *sink, const void *set);

#define UPLOADED(type) "{\"type\": \"" type "\", \"params\": {\"points\": {\"path\": \"input\"}}}"
#define DRAWN(type, keys) "{\"type\": \"" type "\", \"params\": {\"points\": {" keys "}}}"
#define NPY(kind, distribution, count, dimensions)                                                           \
    .make_input = point_set_npy, .argument = &(const PointSet) {                                             \
        SET_##kind, DISTRIBUTION_##distribution, (uint32_t)(count), dimensions                               \
    }

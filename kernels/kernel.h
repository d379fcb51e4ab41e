// The seam between the two back ends: write the work once, run it on either.
//
// Every .c file in a sub-folder of kernels/ is compiled twice. The C compiler turns each kernel into
// a CPU loop and a launcher, `name(context, count, &args)`, which drivers call. nvcc compiles the same
// text as C++ into a __global__ function, which that launcher starts when the context is on a GPU.
//
//     KERNEL_DECLARE(square, SquareArgs);                       // in a header
//     KERNEL(square, SquareArgs) { a->out[i] = i * i; }         // `a` and `i` are given
//
// A TEAM_KERNEL runs its whole body on every thread of a team (a cooperative grid, or an OpenMP
// region), so many rounds cost one launch. Its `count` is how many items are worth a thread each.
//
//     TEAM_KERNEL(rounds, Args) {                               // `a` and `team` are given
//         TEAM_FOR(i, n) propose(a, i);
//         team_sync(team);
//     }
//
// Every thread must reach the same team_sync calls, so a value that steers them may not change
// between the sync before it is read and the sync after.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Context Context;

typedef struct {
    uint32_t rank, size;
} Team;

enum {
    KERNEL_BLOCK = 256,      // GPU threads in a block
    KERNEL_GRAIN = 4096,     // indices that a CPU thread takes at a time
    KERNEL_HEAVY_GRAIN = 32, // the same, where one index is a microsecond or more of work
};

#define KERNEL_DECLARE(name, Args) void name(Context *context, size_t count, const Args *args)
#define KERNEL(name, Args) KERNEL_WITH_GRAIN(name, Args, KERNEL_GRAIN)
#define KERNEL_HEAVY(name, Args) KERNEL_WITH_GRAIN(name, Args, KERNEL_HEAVY_GRAIN)

// NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared

// Shares the indices below `count` among the team, neighbours to neighbouring threads.
#define TEAM_FOR(i, count) for (uint32_t i = team_first(team); i < (count); i = team_next(team, i))

// The same for branchy work: a GPU deals few items out warp by warp, so that few wait on each other.
#define TEAM_FOR_SPREAD(i, count)                                                                            \
    for (uint32_t i = team_first_spread(team, count); i < (count); i = team_next(team, i))

// NOLINTEND(bugprone-macro-parentheses)

#ifdef __CUDACC__
#include "kernels/kernel_gpu.h"
#else
#include "kernels/kernel_cpu.h"
#endif

// The seam between the two back ends: write the work once, run it on either.
//
// Every .c file in kernels/, outside runtime/, is compiled twice. The C compiler turns each kernel into
// a CPU loop and a launcher, `name(context, count, &args)`, which drivers call. nvcc compiles the same
// text as C++ into a __global__ function, which that launcher starts when the context is on a GPU.
//
//     KERNEL_DECLARE(square, SquareArgs);                       // in a header
//     KERNEL(square, SquareArgs) { a->out[i] = i * i; }         // `a` and `i` are given
//
// A TEAM_KERNEL runs its whole body on every thread of a team (a cooperative grid, or a crew of CPU threads),
// so many rounds cost one launch. Its `count` is the number of threads that it could keep busy.
//
//     TEAM_KERNEL(rounds, Args) {                               // `a` and `team` are given
//         TEAM_FOR(i, n) propose(a, i);
//         team_sync(team);
//     }
//
// Every thread must reach the same team_sync calls. So a value that decides which calls are reached must not
// change between the sync before it is read and the sync after.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Context Context;

typedef struct {
    uint32_t rank, size;
    struct Barrier *barrier; // where CPU threads meet; a GPU has its own means
} Team;

// The threads of a team that work on one item. A GPU's warp has threads to spare when items are few, and they
// then all run the item's code on the same values, which costs no more than one doing so. At a loop whose
// turns do not depend on each other they take a turn each, and tell each other what they found. On a CPU a
// squad is one thread.
typedef struct {
    uint32_t rank, size; // the size is a power of two
} Squad;

enum {
    KERNEL_BLOCK = 256,      // GPU threads in a block
    KERNEL_WARP = 32,        // GPU threads that run in step
    KERNEL_GRAIN = 4096,     // indices that a CPU thread takes at a time
    KERNEL_HEAVY_GRAIN = 32, // the same, where one index is a microsecond or more of work
};

#define KERNEL_DECLARE(name, Args) void name(Context *context, size_t count, const Args *args)
#define KERNEL(name, Args) KERNEL_WITH_GRAIN(name, Args, KERNEL_GRAIN)
#define KERNEL_HEAVY(name, Args) KERNEL_WITH_GRAIN(name, Args, KERNEL_HEAVY_GRAIN)

// NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared

// Shares the indices below `count` among the team, neighbours to neighbouring threads.
#define TEAM_FOR(i, count) for (uint32_t i = team_first(team); i < (count); i = team_next(team, i))

// The same, for work with many branches. The threads of a GPU's warp wait for each other at every branch, so
// when there are few items this spreads them over as many warps as it can.
#define TEAM_FOR_SPREAD(i, count) TEAM_FOR_SQUADS (i, count, squad_of_one())

// The same, but all the threads of a squad get the same index. The squad is team_squad's for this `count`.
#define TEAM_FOR_SQUADS(i, count, squad)                                                                     \
    for (uint32_t i = team_first_spread(team, count, squad); i < (count); i = team_next(team, i))

// NOLINTEND(bugprone-macro-parentheses)

#ifdef __CUDACC__
#include "kernels/runtime/kernel_gpu.h"
#else
#include "kernels/runtime/kernel_cpu.h"
#endif

KERNEL_FN Squad squad_of_one(void) {
    Squad squad = {0, 1};
    return squad;
}

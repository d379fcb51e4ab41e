// What kernel.h means to the C compiler. kernel_gpu.h has the same names.
#pragma once

#include "kernels/runtime/wait.h"

#define KERNEL_FN static inline
#define KERNEL_RARE_FN static __attribute__((noinline, unused)) // a slow path, kept out of its callers
#define KERNEL_ON_GPU 0

// A kernel as a back end sees it. It has either `run_range` or `run_team`.
typedef struct Kernel {
    const char *name;
    size_t args_size;
    uint32_t grain;
    void (*run_range)(const void *args, uint32_t begin, uint32_t end);
    void (*run_team)(const void *args, Team team);
    const void *(*gpu_entry)(void);
} Kernel;

// Does nothing once the context has failed. `count` is under 2^32.
void kernel_launch(Context *context, const Kernel *kernel, size_t count, const void *args);

#ifdef SPRAWL_CUDA
#define KERNEL_GPU_ENTRY(name) name##_gpu_entry
#else
#define KERNEL_GPU_ENTRY(name) NULL
#endif

#define KERNEL_LAUNCHER(name, Args, grain, run_range, run_team)                                              \
    const void *name##_gpu_entry(void);                                                                      \
    KERNEL_DECLARE(name, Args) {                                                                             \
        static const Kernel kernel = {#name,     sizeof(Args), grain,                                        \
                                      run_range, run_team,     KERNEL_GPU_ENTRY(name)};                      \
        kernel_launch(context, &kernel, count, args);                                                        \
    }

// The arguments are copied so that the compiler knows that no store in the loop changes them.
#define KERNEL_WITH_GRAIN(name, Args, grain)                                                                 \
    KERNEL_FN void name##_at(const Args *a, uint32_t i);                                                     \
    static void name##_range(const void *args, uint32_t begin, uint32_t end) {                               \
        const Args copy = *(const Args *)args;                                                               \
        for (uint32_t i = begin; i < end; i++)                                                               \
            name##_at(&copy, i);                                                                             \
    }                                                                                                        \
    KERNEL_LAUNCHER(name, Args, grain, name##_range, NULL)                                                   \
    KERNEL_FN void name##_at(const Args *a, uint32_t i)

#define TEAM_KERNEL(name, Args)                                                                              \
    KERNEL_FN void name##_body(const Args *a, Team team);                                                    \
    static void name##_team(const void *args, Team team) {                                                   \
        const Args copy = *(const Args *)args;                                                               \
        name##_body(&copy, team);                                                                            \
    }                                                                                                        \
    KERNEL_LAUNCHER(name, Args, 2 * KERNEL_HEAVY_GRAIN, NULL, name##_team)                                   \
    KERNEL_FN void name##_body(const Args *a, Team team)

KERNEL_FN uint32_t team_first(Team team) {
    return team.rank * KERNEL_HEAVY_GRAIN;
}

// This thread's place in the largest squads that still leave one for each of so many items.
KERNEL_FN Squad team_squad(Team team, uint32_t count) {
    return (Squad){0, 1};
}

KERNEL_FN uint32_t team_first_spread(Team team, uint32_t count, Squad squad) {
    return team_first(team);
}

KERNEL_FN uint32_t team_next(Team team, uint32_t i) {
    i++;
    return i % KERNEL_HEAVY_GRAIN ? i : i + (team.size - 1) * KERNEL_HEAVY_GRAIN;
}

// Waits for the whole team; what was written before is then visible to all.
KERNEL_FN void team_sync(Team team) {
    if (team.size > 1)
        barrier_wait(team.barrier, team.size);
}

// Waits for the whole squad. So do the next two, and every thread of it must reach the same calls.
KERNEL_FN void squad_sync(Squad squad) {
}

// The rank of the first thread that says yes, or the squad's size if none does.
KERNEL_FN uint32_t squad_first(Squad squad, bool yes) {
    return !yes;
}

// The value that the thread of this rank gives.
KERNEL_FN float squad_take(Squad squad, float value, uint32_t rank) {
    return value;
}

// Atomics return the old value. Use one only where the order of arrival cannot reach the result.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
#define KERNEL_ATOMIC(name, Type, builtin)                                                                   \
    KERNEL_FN Type name(Type *target, Type value) {                                                          \
        return builtin(target, value, __ATOMIC_RELAXED);                                                     \
    }

#define KERNEL_ATOMIC_EXTREME(name, Type, beats)                                                             \
    KERNEL_FN Type name(Type *target, Type value) {                                                          \
        Type old = __atomic_load_n(target, __ATOMIC_RELAXED);                                                \
        while (value beats old &&                                                                            \
               !__atomic_compare_exchange_n(target, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))  \
            continue;                                                                                        \
        return old;                                                                                          \
    }

#define KERNEL_ATOMIC_CAS(name, Type)                                                                        \
    KERNEL_FN Type name(Type *target, Type expected, Type value) {                                           \
        __atomic_compare_exchange_n(target, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);    \
        return expected;                                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

KERNEL_ATOMIC(atomic_add_u32, uint32_t, __atomic_fetch_add)
KERNEL_ATOMIC(atomic_add_u64, uint64_t, __atomic_fetch_add)
KERNEL_ATOMIC(atomic_or_u32, uint32_t, __atomic_fetch_or)
KERNEL_ATOMIC(atomic_or_u64, uint64_t, __atomic_fetch_or)
KERNEL_ATOMIC(atomic_swap_u32, uint32_t, __atomic_exchange_n)
KERNEL_ATOMIC_EXTREME(atomic_min_u32, uint32_t, <)
KERNEL_ATOMIC_EXTREME(atomic_min_u64, uint64_t, <)
KERNEL_ATOMIC_EXTREME(atomic_min_i32, int32_t, <)
KERNEL_ATOMIC_EXTREME(atomic_max_u32, uint32_t, >)
KERNEL_ATOMIC_EXTREME(atomic_max_u64, uint64_t, >)
KERNEL_ATOMIC_EXTREME(atomic_max_i32, int32_t, >)
KERNEL_ATOMIC_CAS(atomic_cas_u32, uint32_t)
KERNEL_ATOMIC_CAS(atomic_cas_u64, uint64_t)

// As atomic_add_u32, for a counter that very many threads take slots from. On a GPU the threads of a warp
// combine their counts into one addition.
KERNEL_FN uint32_t atomic_take_u32(uint32_t *counter, uint32_t count) {
    return atomic_add_u32(counter, count);
}

// Asks for memory that will be read soon. A GPU hides its waits behind other threads instead.
KERNEL_FN void kernel_prefetch(const void *address) {
    __builtin_prefetch(address);
}

KERNEL_FN int bits_set(uint64_t bits) {
    return __builtin_popcountll(bits);
}

// The position of the highest set bit, counted from 1; 0 for 0.
KERNEL_FN int bits_needed(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

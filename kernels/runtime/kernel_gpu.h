// What kernel.h means to nvcc. kernel_cpu.h has the same names, and describes them.
#pragma once

#include <cooperative_groups.h>

#define KERNEL_FN static __device__ inline
#define KERNEL_RARE_FN static __device__ __noinline__
#define KERNEL_ON_GPU 1

#define KERNEL_EXPORT(name)                                                                                  \
    extern "C" const void *name##_gpu_entry(void) {                                                          \
        return (const void *)name##_global;                                                                  \
    }

#define KERNEL_WITH_GRAIN(name, Args, grain)                                                                 \
    KERNEL_FN void name##_at(const Args *a, uint32_t i);                                                     \
    static __global__ void __launch_bounds__(KERNEL_BLOCK)                                                   \
        name##_global(const __grid_constant__ Args args, uint32_t count) {                                   \
        uint32_t i = blockIdx.x * KERNEL_BLOCK + threadIdx.x;                                                \
        if (i < count)                                                                                       \
            name##_at(&args, i);                                                                             \
    }                                                                                                        \
    KERNEL_EXPORT(name)                                                                                      \
    KERNEL_FN void name##_at(const Args *a, uint32_t i)

#define TEAM_KERNEL(name, Args)                                                                              \
    KERNEL_FN void name##_body(const Args *a, Team team);                                                    \
    static __global__ void __launch_bounds__(KERNEL_BLOCK, 2)                                                \
        name##_global(const __grid_constant__ Args args) {                                                   \
        Team team = {blockIdx.x * KERNEL_BLOCK + threadIdx.x, gridDim.x * KERNEL_BLOCK, NULL};               \
        name##_body(&args, team);                                                                            \
    }                                                                                                        \
    KERNEL_EXPORT(name)                                                                                      \
    KERNEL_FN void name##_body(const Args *a, Team team)

KERNEL_FN uint32_t team_first(Team team) {
    return team.rank;
}

// Each warp takes a run of neighbouring items. The runs are as short as they can be while still covering
// `count`.
KERNEL_FN uint32_t items_of_warp(Team team, uint32_t count) {
    return min(count / (team.size / KERNEL_WARP) + 1, KERNEL_WARP);
}

KERNEL_FN Squad team_squad(Team team, uint32_t count) {
    uint32_t size = 1U << (31 - __clz(KERNEL_WARP / items_of_warp(team, count)));
    Squad squad = {threadIdx.x % size, size};
    return squad;
}

KERNEL_FN uint32_t team_first_spread(Team team, uint32_t count, Squad squad) {
    uint32_t warp = threadIdx.x / KERNEL_WARP * gridDim.x + blockIdx.x, run = items_of_warp(team, count);
    uint32_t place = threadIdx.x % KERNEL_WARP / squad.size;
    return place < run ? warp * run + place : count;
}

KERNEL_FN uint32_t team_next(Team team, uint32_t i) {
    return i + team.size;
}

KERNEL_FN void team_sync(Team team) {
    if (team.size == KERNEL_BLOCK)
        __syncthreads();
    else
        cooperative_groups::this_grid().sync();
}

// Where in its warp the squad begins.
KERNEL_FN uint32_t squad_start(Squad squad) {
    return threadIdx.x % KERNEL_WARP - squad.rank;
}

KERNEL_FN uint32_t squad_mask(Squad squad) {
    return UINT32_MAX >> (KERNEL_WARP - squad.size) << squad_start(squad);
}

KERNEL_FN void squad_sync(Squad squad) {
    if (squad.size > 1)
        __syncwarp(squad_mask(squad));
}

KERNEL_FN uint32_t squad_first(Squad squad, bool yes) {
    if (squad.size == 1)
        return !yes;
    uint32_t votes = __ballot_sync(squad_mask(squad), yes) & squad_mask(squad);
    return votes ? __ffs(votes) - 1 - squad_start(squad) : squad.size;
}

KERNEL_FN float squad_take(Squad squad, float value, uint32_t rank) {
    return squad.size == 1 ? value : __shfl_sync(squad_mask(squad), value, squad_start(squad) + rank);
}

#define KERNEL_ATOMIC(name, Type, CudaType, operation)                                                       \
    KERNEL_FN Type name(Type *target, Type value) {                                                          \
        return (Type)operation((CudaType *)target, (CudaType)value);                                         \
    }

KERNEL_ATOMIC(atomic_add_u32, uint32_t, unsigned, atomicAdd)
KERNEL_ATOMIC(atomic_add_u64, uint64_t, unsigned long long, atomicAdd)
KERNEL_ATOMIC(atomic_or_u32, uint32_t, unsigned, atomicOr)
KERNEL_ATOMIC(atomic_or_u64, uint64_t, unsigned long long, atomicOr)
KERNEL_ATOMIC(atomic_swap_u32, uint32_t, unsigned, atomicExch)
KERNEL_ATOMIC(atomic_min_u32, uint32_t, unsigned, atomicMin)
KERNEL_ATOMIC(atomic_min_u64, uint64_t, unsigned long long, atomicMin)
KERNEL_ATOMIC(atomic_min_i32, int32_t, int, atomicMin)
KERNEL_ATOMIC(atomic_max_u32, uint32_t, unsigned, atomicMax)
KERNEL_ATOMIC(atomic_max_u64, uint64_t, unsigned long long, atomicMax)
KERNEL_ATOMIC(atomic_max_i32, int32_t, int, atomicMax)

KERNEL_FN uint32_t atomic_cas_u32(uint32_t *target, uint32_t expected, uint32_t value) {
    return atomicCAS(target, expected, value);
}

KERNEL_FN uint64_t atomic_cas_u64(uint64_t *target, uint64_t expected, uint64_t value) {
    return atomicCAS((unsigned long long *)target, expected, value);
}

KERNEL_FN uint32_t atomic_take_u32(uint32_t *counter, uint32_t count) {
    uint32_t alike = __match_any_sync(__activemask(), (uint64_t)counter);
    alike = __match_any_sync(alike, count);
    uint32_t before = __popc(alike & ((1U << threadIdx.x % 32) - 1)), first = 0;
    if (before == 0)
        first = atomicAdd(counter, count * __popc(alike));
    return __shfl_sync(alike, first, __ffs(alike) - 1) + count * before;
}

KERNEL_FN void kernel_prefetch(const void *address) {
}

KERNEL_FN int bits_set(uint64_t bits) {
    return __popcll(bits);
}

KERNEL_FN int bits_needed(uint64_t value) {
    return 64 - __clzll((long long)value);
}

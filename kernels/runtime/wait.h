// How the threads of a crew wait for each other: they spin while that pays, and sleep when it does not.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define CACHE_LINE 64

// A number whose change a thread can wait for. It starts as all zeros.
typedef struct {
    atomic_uint value;
    atomic_uint sleepers;
} Signal;

// Stores the value, and wakes the threads that wait for it to change.
void signal_set(Signal *signal, unsigned value);

// Returns once the signal holds something other than `value`.
void signal_wait_while(Signal *signal, unsigned value);

// A meeting point for a fixed number of threads, which may be used again and again. It starts as all zeros.
typedef struct Barrier {
    _Alignas(CACHE_LINE) atomic_uint arrived;
    _Alignas(CACHE_LINE) Signal meetings;
} Barrier;

// Returns once `threads` threads have called it. What each wrote before is then visible to all.
void barrier_wait(Barrier *barrier, uint32_t threads);

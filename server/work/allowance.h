// The time that long work may give up to short work. It earns more as fast as it computes, so it keeps at
// least half of its speed, and still ends however much short work there is.
#pragma once

#include "kernels/math/math.h"
#include "kernels/runtime/clock.h"

typedef struct {
    double most_ms; // it starts with this much, and saves up no more
    double ms;
    double resumed_ms; // when the long work last went on, by clock_ms
} Allowance;

static inline Allowance allowance_start(double most_ms) {
    return (Allowance){most_ms, most_ms, clock_ms()};
}

// Call it as the long work stops to make way. Returns when it must go on again, by clock_ms.
static inline double allowance_stop(const Allowance *allowance) {
    double now = clock_ms();
    return now + MIN(allowance->ms + now - allowance->resumed_ms, allowance->most_ms);
}

// Call it as the work goes on, with the time that allowance_stop returned. Lateness becomes a debt.
static inline void allowance_resume(Allowance *allowance, double until_ms) {
    allowance->resumed_ms = clock_ms();
    allowance->ms = until_ms - allowance->resumed_ms;
}

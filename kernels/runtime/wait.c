// Spinning is the fastest way to wait for a thread that is running, and the worst way to wait for one that
// has no core. A waiter cannot see which is the case, so it goes by experience. A spin that ends without
// the signal changing is wasted, and a thread may waste only a small share of its time. Once it has used
// that allowance it sleeps without spinning, until the allowance has built up again.
#include "kernels/runtime/wait.h"

#include "kernels/runtime/clock.h"

#include <limits.h>
#include <linux/futex.h>
#include <math.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

// The longest spin. It has to outlast the waking of a whole team, or a team that has once slept would never
// get back to spinning.
#define SPIN_MS 0.5
#define WASTED_SHARE 0.05  // of a thread's time
#define SAVED_WASTE_MS 4.0 // the most allowance that a thread can save up
#define LOOKS_PER_CLOCK 32 // reading the clock costs more than looking at the signal

static void relax_processor(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static bool changes_soon(Signal *signal, unsigned value) {
    for (int look = 0; look < LOOKS_PER_CLOCK; look++) {
        if (signal->value != value)
            return true;
        relax_processor();
    }
    return false;
}

// Returns whether the signal changed.
static bool spin_while(Signal *signal, unsigned value) {
    // The time at which this thread's allowance will be full again.
    static _Thread_local double repaid_at_ms;
    double began = clock_ms();
    if (repaid_at_ms - began > SAVED_WASTE_MS / WASTED_SHARE)
        return false;
    while (clock_ms() - began < SPIN_MS)
        if (changes_soon(signal, value))
            return true;
    repaid_at_ms = fmax(repaid_at_ms, began) + SPIN_MS / WASTED_SHARE;
    return false;
}

void signal_wait_while(Signal *signal, unsigned value) {
    if (changes_soon(signal, value) || spin_while(signal, value))
        return;
    // A setter either sees this sleeper, or has stored its value before the futex compares it.
    signal->sleepers++;
    while (signal->value == value)
        syscall(SYS_futex, &signal->value, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
    signal->sleepers--;
}

void signal_set(Signal *signal, unsigned value) {
    signal->value = value;
    if (signal->sleepers > 0)
        syscall(SYS_futex, &signal->value, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

void barrier_wait(Barrier *barrier, uint32_t threads) {
    unsigned meeting = barrier->meetings.value;
    if (++barrier->arrived < threads) {
        signal_wait_while(&barrier->meetings, meeting);
        return;
    }
    barrier->arrived = 0;
    signal_set(&barrier->meetings, meeting + 1);
}

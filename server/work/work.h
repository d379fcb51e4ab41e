// A job or a write, as the scheduler holds it.
#pragma once

#include "kernels/runtime/context.h"
#include "server/work/allowance.h"
#include "server/work/demand.h"

#include <sys/queue.h>

typedef enum {
    WORK_OUTSIDE, // not in any lane
    WORK_WAITING,
    WORK_COMPUTING,
    WORK_STALLED, // in its slot, but waiting for memory or for the store
    WORK_PAUSED,  // in its slot, but making way for short work
} WorkState;

// Starts zeroed. The caller fills in `start` and `user` if it wants them, and the rest is the scheduler's.
typedef struct Work {
    void (*start)(void *user); // called when the work gets its slot; it must not block
    void *user;

    TAILQ_ENTRY(Work) link;
    Demand demand;
    WorkState state;
    double began_ms;
    Allowance allowance;
    Context *context;
} Work;

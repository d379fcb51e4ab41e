// How often a context reports progress. Its owner may run other work from the report, so a long job has
// to report often, even within a stage and even when it has nothing new to say.
#pragma once

#include "kernels/runtime/context.h"

#define PROGRESS_INTERVAL_MS 10.0

// Repeats the last report if that is older than the interval. Launches, primitives and copies call this
// before they begin, so only a driver that runs many rounds in one launch needs to mind the clock.
void progress_keep_up(Context *context);

// How many rounds such a driver can run in one interval, given that its last `rounds` took `ms`.
// The answer is from 1 to `most`.
uint32_t progress_rounds_per_batch(uint32_t rounds, double ms, uint32_t most);

// Adds the time since the current stage began to that stage's total.
void progress_end_stage(Context *context);

// The CPU threads that help a context's own thread with a launch. One pool of them serves the whole
// process, and any number of threads may borrow from it at once. OpenMP would do the same, but its
// threads spin for milliseconds when they wait, and only the user's environment can change that.
#pragma once

#include "kernels/runtime/kernel.h"

typedef void CrewTask(void *state, Team team);

// Runs the task on a team of up to `threads` threads, and waits for all of them. The caller has rank 0.
// The team is smaller only if the system refuses to start more threads.
void crew_run_team(uint32_t threads, CrewTask *task, void *state);

// The same for a task that takes its work from a common list, so that any one thread can finish it.
// A helper that has not begun when the caller's own call returns is not waited for, and never begins.
void crew_share(uint32_t threads, CrewTask *task, void *state);

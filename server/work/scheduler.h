// Decides when each piece of work may start. Jobs and writes are both work, with an owner and a lane.
//
// Work is short or long by its estimate, and short work that overruns becomes long. A lane has a number of
// slots. Even when long work has filled them, short work can start, in up to all but one of them. On the CPU
// the newest long jobs then pause, and on the GPU the long job takes turns with the short ones
// (gpu_worker.h).
//
// When a slot is free, it goes to the owner that the lane served longest ago, and to that owner's oldest
// work. The cores are shared out evenly among whatever is computing. When there are too few, long jobs
// and long writes pause for short ones, for up to half of their time.
//
// The scheduler has no thread, and none of its functions waits for the store.
#pragma once

#include "server/work/work.h"

typedef struct Scheduler Scheduler;

typedef struct {
    int cpu_jobs; // 0 follows the cores
    int threads;  // the most for one piece of work; 0 for all the cores
    // Called on any thread when there may be room for another job. It must not block.
    void (*on_room)(void *user);
    void *user;
} SchedulerSetup;

Scheduler *scheduler_create(const SchedulerSetup *setup);
void scheduler_destroy(Scheduler *scheduler);

// The most work that a lane ever holds at once, and how much of it may be long when it starts.
int scheduler_capacity(const Scheduler *scheduler, Lane lane);
int scheduler_long_slots(const Scheduler *scheduler, Lane lane);

// Call it several times a second, so that short work that overruns is noticed.
void scheduler_tick(Scheduler *scheduler);

// Entering a lane.

// Queues `work`, leaving any lane that it was in. Its `start` is called when its turn comes.
void scheduler_add(Scheduler *scheduler, Work *work, const Demand *demand);
// The same for work without a `start`. Blocks until its turn, or returns false if `waiting` is canceled.
bool scheduler_await(Scheduler *scheduler, Work *work, const Demand *demand, Context *waiting);
// For jobs, which queue in the database: picks the offer whose turn it is, if any has room, and puts `work`
// in its slot. Returns the offer's index, or -1. Of equal offers in two lanes, the GPU's is taken.
int scheduler_admit(Scheduler *scheduler, Work *work, const Demand *offers, int count);

// Leaves the lane or its queue, if the work is in either.
void scheduler_remove(Scheduler *scheduler, Work *work);
// Leaves only if the work is still waiting, and returns whether it was.
bool scheduler_withdraw(Scheduler *scheduler, Work *work);

// While in a slot.

// From now on the scheduler keeps `context->cores` at the work's share. NULL ends that.
void scheduler_share_cores(Scheduler *scheduler, Work *work, Context *context);
// Stalled work takes no cores, and is not in the way of short work.
void scheduler_set_stalled(Scheduler *scheduler, Work *work, bool is_stalled);
// For work that has turned out to be larger than it said. Returns whether it may keep its slot with this
// demand. If not, the caller queues it again.
bool scheduler_keep_as(Scheduler *scheduler, Work *work, const Demand *demand);
// Work on the CPU calls this between two steps. It blocks while short work needs its slot or its cores, or
// until `context` is canceled. Returns the milliseconds that it took.
double scheduler_make_way(Scheduler *scheduler, Work *work, const Context *context);

// The estimated time of the short work that is in the GPU's lane.
double scheduler_gpu_backlog_ms(Scheduler *scheduler);

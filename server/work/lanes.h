// The scheduler's rules: what may start in a lane, and what must pause. These functions only read, and the
// caller holds the scheduler's mutex.
#pragma once

#include "server/work/turns.h"
#include "server/work/work.h"

typedef TAILQ_HEAD(, Work) WorkList;

typedef struct {
    int slots, long_slots;
    WorkList waiting;
    WorkList started;
    Turns turns;
} LaneState;

// The most work that can have started in the lane at once.
int lane_capacity(const LaneState *lane);

// Whether `demand` could start now. `self` is left out of the count, and may be NULL.
bool lanes_have_room(const LaneState lanes[LANE_COUNT], const Demand *demand, const Work *self);

// Work on the CPU pauses for two reasons. A job that has no slot left pauses for as long as that lasts, since
// --cpu-jobs is a limit. Long work that only takes cores from short work pauses while it has allowance.
bool lanes_want_pause(const LaneState lanes[LANE_COUNT], int cores, const Work *work, bool has_allowance);

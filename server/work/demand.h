// What a job or a write asks of the scheduler.
#pragma once

#include "server/system/id.h"

// The longest estimates that count as short. On the CPU the time is that of one core.
#define SHORT_CPU_MS 1000
#define SHORT_GPU_MS 250
// Short work that has gone on for this long counts as long.
#define OVERRUN_MS 2000

typedef enum {
    LANE_GPU,    // jobs that are loading for the GPU or computing on it
    LANE_CPU,    // jobs on the CPU
    LANE_WRITES, // formats being written
    LANE_COUNT,
} Lane;

typedef struct {
    Lane lane;
    char owner[OWNER_SIZE];
    bool is_long;
    bool is_light; // short, and needing so little memory that it will hardly ever wait for any
    double ms;     // the estimated time, where it is known
    int64_t since; // when it was asked for, by clock_now
} Demand;

// Grows a coral on a cubic lattice, with y up.
#pragma once

#include "engine/result.h"
#include "kernels/coral/grow.h"

#define CORAL_MAX_PARTICLES 10000000
#define CORAL_MAX_SEEDS 4096
#define CORAL_MAX_REEF_SEEDS 250
#define CORAL_SEED_REACH 4096

// The size of the default coral. The rules of the forms are tuned at this size and scaled from it, so every
// coral's bytes depend on it.
#define CORAL_USUAL_PARTICLES 20000

typedef struct {
    uint64_t seed;
    uint32_t particles; // the total, seeds included
    CoralForm form;
    double sticking_probability;
    uint32_t spawn_distance;
    uint32_t spawn_radius; // 0 for none
    uint32_t grid_size;    // 0 for none
    uint32_t max_steps;
    bool substrate;
    double drift[3];   // each from -1 to 1
    const Site *seeds; // distinct and within the grid; NULL to have them spread out
    uint32_t seed_count;
} CoralPlan;

// The defaults of a form.
CoralPlan coral_plan(CoralForm form);

// The room that the plan's form has to grow in.
Habit coral_habit(const CoralPlan *plan);

// Whether its walkers start at its growing edge. They do not if the plan says how they are to come from afar.
bool coral_has_front(const CoralPlan *plan);

// The plan's own seeds, or else distinct sites about the origin, in the arena's host memory. A grid must be
// able to hold those in one layer.
Site *coral_seeds(Context *context, const CoralPlan *plan);

// The level of the lowest seed, which is that of a substrate.
int32_t coral_lowest_level(const Site *seeds, uint32_t count);

// The first and last coordinate within a grid, or within reach if `grid_size` is 0.
void coral_grid_range(uint32_t grid_size, int32_t *low, int32_t *high);

// How many times more walkers a particle needs than when every touch sticks.
double coral_crowding(const CoralPlan *plan);

// An estimate of the bytes that coral_grow takes from the back end.
size_t coral_memory(const CoralPlan *plan);

// The result has `positions` [n, 3], `parents` [n], `bounds` [2, 3] and `measures` [2], which are the
// radius of gyration and the box-counting dimension. That of a form without walkers may keep its mould too.
void coral_grow(Context *context, const CoralPlan *plan, Result *result);

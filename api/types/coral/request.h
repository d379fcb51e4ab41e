// A coral's parameters: their table, their checks, and the plan that they make.
#pragma once

#include "api/request/params.h"
#include "engine/coral/coral.h"

typedef struct {
    int64_t seed, particles, spawn_distance, spawn_radius, grid_size, max_steps;
    int form;
    double sticking_probability;
    json_t *seeds, *substrate, *drift;
} CoralParams;

extern const Param coral_params[];

void coral_settle(void *fields, Faults *faults);

// Of settled parameters. Listed seeds go into `seeds`, which has room for CORAL_MAX_SEEDS; without it
// the plan has only their count.
CoralPlan coral_plan_of(const CoralParams *params, Site *seeds);

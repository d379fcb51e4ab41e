// Grows the forms that have walkers, by diffusion-limited aggregation.
#pragma once

#include "engine/coral/coral.h"

void coral_walk(Context *context, const CoralPlan *plan, Result *result);
size_t coral_walk_memory(const CoralPlan *plan);

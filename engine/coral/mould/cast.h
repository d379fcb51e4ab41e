// Grows the forms that have no walkers: it makes their mould, and fills that with exactly the particles
// wanted.
#pragma once

#include "engine/coral/coral.h"

// The result also has `beads` and `mould_parts`, unless its particles are too few or too confined to look
// like their mould.
void coral_cast(Context *context, const CoralPlan *plan, Result *result);

size_t coral_cast_memory(const CoralPlan *plan);

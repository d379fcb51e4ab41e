// Turns the particles as growth listed them into a coral's result.
#pragma once

#include "engine/coral/coral.h"

// Keeps the first `grow->target` particles in order of attachment, or all if there are fewer.
void coral_finish(Context *context, const GrowArgs *grow, const CoralTally *tally, Result *result);

// Finds the parents and the measures of particles that are in order, and moves their sites to the result.
void coral_store(Context *context, Site *sites, uint32_t count, uint32_t seed_count, Result *result);

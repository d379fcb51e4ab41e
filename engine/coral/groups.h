// Walkers are launched around each group of colonies, so that far-apart seeds grow as fast as one.
// Groups whose spheres come near each other are merged, and then compete for the same walkers.
#pragma once

#include "kernels/coral/grow.h"

// Merges in place, and renumbers `group_of_seed` to match. Returns how many groups are left.
uint32_t coral_merge_groups(Group *groups, uint32_t count, uint16_t *group_of_seed, uint32_t seed_count);

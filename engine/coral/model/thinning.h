// Skeletons with fewer balls, for grids that are too coarse to show them all. The whole foot stays.
// The new balls are a block of the arena, and the old ones are left as they are.
#pragma once

#include "engine/coral/model/skeleton.h"

// The size of the twigs to prune goes with this power of the resolution. That keeps the gaps between limbs
// about as many voxels wide.
#define PRUNING_POWER (-1.7)

// Keeps the earliest particle in each cell of a lattice.
Skeleton skeleton_thinned(Context *context, const Skeleton *skeleton, float cell_side);

// Keeps the seeds, and the particles that make about so many or more with their descendants.
Skeleton skeleton_pruned(Context *context, const Skeleton *skeleton, float least_size);

// The cell of each particle in a lattice, in the back end's memory.
Site *skeleton_cells(Context *context, const Skeleton *skeleton, float cell_side);

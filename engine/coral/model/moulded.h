// A coral that has kept its mould. Its smooth style is made from the beads, which its particles fill.
#pragma once

#include "engine/coral/model/skeleton.h"

Skeleton moulded_skeleton(Context *context, const CoralShape *shape);

// Voxels to a lattice unit, for a whole mesh.
float moulded_detail(const CoralShape *shape);

// Of the smooth style's surface, with or without a mould: about, and seldom too little.
double coral_shape_area(const CoralShape *shape);

// A box round all of a mould that is above its floor.
Box3 moulded_bounds(const CoralShape *shape);
